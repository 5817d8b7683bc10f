"""Clients of a server on loopback: a bare one that behaves, and some that do not."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

type Ask = Callable[[bytes], Awaitable[bytes]]


def request(path: str, body: Any = None) -> bytes:
    """A GET, or a POST of `body`."""
    content = b"" if body is None else json.dumps(body, ensure_ascii=False).encode()
    head = (
        f"{'POST' if content else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
    )
    return head.encode() + content


@asynccontextmanager
async def _streams(port: int) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


@asynccontextmanager
async def connection(port: int) -> AsyncIterator[Ask]:
    """It raises on any answer but a 200. A full client would cost more than the server does."""
    async with _streams(port) as (reader, writer):

        async def ask(sent: bytes) -> bytes:
            writer.write(sent)
            head = await reader.readuntil(b"\r\n\r\n")
            if not (fine := re.match(rb"HTTP/1.1 200 .*content-length: (\d+)", head, re.DOTALL)):
                raise RuntimeError(head.decode())
            return await reader.readexactly(int(fine[1]))

        yield ask


async def vanish(port: int, sent: bytes, seconds: float = 0.05) -> None:
    """Leave without the answer."""
    async with _streams(port) as (_, writer):
        writer.write(sent)
        await writer.drain()
        await asyncio.sleep(seconds)


async def stall(port: int, sent: bytes) -> None:
    """Send the start of a request, and wait until the server hangs up."""
    async with _streams(port) as (reader, writer):
        writer.write(sent)
        with suppress(ConnectionError):
            await reader.read()


async def trickle(port: int, sent: bytes) -> None:
    """Send a byte a second after the headers, until the server hangs up."""
    async with _streams(port) as (reader, writer):
        head, blank, body = sent.partition(b"\r\n\r\n")
        writer.write(head + blank)
        for byte in body:
            await asyncio.sleep(1)
            if reader.exception() or writer.is_closing():
                return
            writer.write(bytes([byte]))
        raise RuntimeError("the server took a whole request at a byte a second")


async def ignore(port: int, sent: bytes) -> None:
    """Never read the answer, and stay for longer than the server should."""
    await vanish(port, sent, 60)
