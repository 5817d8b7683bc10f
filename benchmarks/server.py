"""Load `nosolink serve` over loopback: single mentions, batches, and both at once."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle, islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import typer

from benchmarks.figures import hardware, publish, table
from benchmarks.mentions import articles, distinct
from nosolink import Linker

CLIENTS = 16
REPEATS = 7

LoadResult = tuple[str, str]


@contextmanager
def serving() -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "nosolink", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"Serving on \S+:(\d+)", line) for line in server.stderr or ())
            yield int(next(filter(None, found))[1]), psutil.Process(server.pid)
        finally:
            server.terminate()


@asynccontextmanager
async def connection(port: int) -> AsyncIterator[Callable[[list[str]], Awaitable[Any]]]:
    """A bare client for /link. A full one would take more of the processor than the server does.

    It raises on any answer but a 200 with a row for each mention.
    """
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    opening = b"POST /link HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"

    async def link(texts: list[str]) -> Any:
        body = json.dumps({"mentions": texts}).encode()
        writer.write(b"%bContent-Length: %d\r\n\r\n%b" % (opening, len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        if not (fine := re.match(rb"HTTP/1.1 200 .*content-length: (\d+)", head, re.DOTALL)):
            raise RuntimeError(head.decode())
        rows = json.loads(await reader.readexactly(int(fine[1])))
        if [row["text"] for row in rows] != texts:
            raise RuntimeError("the answer is to another request")
        return rows

    try:
        yield link
    finally:
        writer.close()


async def singles(port: int, texts: Iterable[str], clients: int = CLIENTS) -> list[float]:
    """The seconds that each text's request took."""
    waiting, times = iter(texts), []

    async def client() -> None:
        async with connection(port) as link:
            for text in waiting:
                start = time.perf_counter()
                await link([text])
                times.append(time.perf_counter() - start)

    await asyncio.gather(*(client() for _ in range(clients)))
    return times


def latency(times: list[float]) -> str:
    return "{:.1f} ms; {:.1f} ms".format(*np.percentile(times, [50, 99]) * 1000)


async def sustained(
    port: int, server: psutil.Process, texts: list[str], count: int
) -> list[LoadResult]:
    # Every tenth mention is one never sent before, so that a cache without bounds would show.
    stream = (text if n % 10 else f"{text} {n}" for n, text in enumerate(cycle(texts)))
    start, times, memory = time.perf_counter(), [], []
    for _ in range(10):
        times += await singles(port, islice(stream, count // 10))
        memory.append(server.memory_info().rss / 1e6)
    rate = len(times) / (time.perf_counter() - start)
    return [
        (f"Single mentions from {CLIENTS} clients", f"{rate:,.0f} requests/s"),
        ("Their latency: median; 99th percentile", latency(times)),
        ("Requests answered, with no error", f"{len(times):,}"),
        (
            "Server's memory after a tenth of them; half; all",
            "; ".join(f"{memory[tenth]:.1f} MB" for tenth in (0, 4, 9)),
        ),
    ]


async def batch(port: int, linker: Linker, texts: list[str]) -> LoadResult:
    served, direct = [], []
    for _ in range(REPEATS):
        async with connection(port) as link:
            start = time.perf_counter()
            await link(texts)
            served.append(time.perf_counter() - start)
        start = time.perf_counter()
        linker.link_many(texts)
        direct.append(time.perf_counter() - start)
    ours, base = np.median(served), np.median(direct)
    figure = f"{len(texts) / ours:,.0f} mentions/s, {ours / base:.2f}x the time of `link_many`"
    return f"A batch of {len(texts):,}, sent and parsed (median of {REPEATS})", figure


async def beside_batches(port: int, texts: list[str]) -> LoadResult:
    async def batches() -> None:
        async with connection(port) as link:
            for _ in range(REPEATS):
                await link(texts)

    load = asyncio.create_task(batches())
    times = await singles(port, takewhile(lambda _: not load.done(), cycle(texts)), clients=1)
    await load
    return "One client's latency while such batches run: median; 99th percentile", latency(times)


def main(data: Path, requests: int = 100_000) -> None:
    texts, linker = distinct(articles(data)), Linker.load()
    with serving() as (port, server):
        rows = asyncio.run(sustained(port, server, texts, requests))
        rows += [asyncio.run(batch(port, linker, part)) for part in (texts[:100], texts)]
        rows += [asyncio.run(beside_batches(port, texts))]
    publish("docs/server.md", "server", f"{table(['Load', 'Result'], rows)}\n\n{hardware()}.")


if __name__ == "__main__":
    typer.run(main)
