"""Load `nosolink serve` over loopback: single mentions, batches, both at once, and rough use."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice, takewhile
from pathlib import Path
from typing import Literal

import numpy as np
import psutil
import typer

from benchmarks import rough
from benchmarks.clients import Ask, connection, request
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
        if logged := server.communicate()[1]:
            raise RuntimeError(f"the server logged: {logged}")


async def link(ask: Ask, texts: list[str]) -> None:
    rows = json.loads(await ask(request("/link", {"mentions": texts})))
    if [row["text"] for row in rows] != texts:
        raise RuntimeError("the answer is to another request")


async def singles(port: int, texts: Iterable[str], clients: int = CLIENTS) -> list[float]:
    """The seconds that each text's request took."""
    waiting, times = iter(texts), []

    async def client() -> None:
        async with connection(port) as ask:
            for text in waiting:
                start = time.perf_counter()
                await link(ask, [text])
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
        async with connection(port) as ask:
            start = time.perf_counter()
            await link(ask, texts)
            served.append(time.perf_counter() - start)
        start = time.perf_counter()
        linker.link_many(texts)
        direct.append(time.perf_counter() - start)
    ours, base = np.median(served), np.median(direct)
    figure = f"{len(texts) / ours:,.0f} mentions/s, {ours / base:.2f}x the time of `link_many`"
    return f"A batch of {len(texts):,}, sent and parsed (median of {REPEATS})", figure


async def beside_batches(port: int, texts: list[str]) -> LoadResult:
    async def batches() -> None:
        async with connection(port) as ask:
            for _ in range(REPEATS):
                await link(ask, texts)

    load = asyncio.create_task(batches())
    times = await singles(port, takewhile(lambda _: not load.done(), cycle(texts)), clients=1)
    await load
    return "One client's latency while such batches run: median; 99th percentile", latency(times)


def main(
    data: Path,
    mode: Literal["speed", "mixed", "heavy"] = "speed",
    requests: int = 100_000,
) -> None:
    """`mixed` puts bad clients among good ones. `heavy` sends the heaviest requests allowed."""
    documents = articles(data)
    texts = distinct(documents)
    with serving() as (port, server):
        if mode == "heavy":
            print("Another client's longest wait; the server's processor time in one")
            for name, heavy in rough.heavy_requests(texts, documents).items():
                wait = asyncio.run(rough.longest_wait(port, server, heavy))
                print(f"{name}: {wait}")
            return
        if mode == "mixed":
            asyncio.run(rough.fill_caches(port))
            rows = asyncio.run(rough.mixed(port, server, texts, documents, requests))
        else:
            linker = Linker.load()
            rows = asyncio.run(sustained(port, server, texts, requests))
            rows += [asyncio.run(batch(port, linker, part)) for part in (texts[:100], texts)]
            rows += [asyncio.run(beside_batches(port, texts))]
    name = "server" if mode == "speed" else "server-mixed"
    publish("docs/server.md", name, f"{table(['Load', 'Result'], rows)}\n\n{hardware()}.")


if __name__ == "__main__":
    typer.run(main)
