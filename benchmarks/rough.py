"""A server under rough use: bad clients among good ones, and the heaviest requests allowed."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from itertools import batched, count, islice, product
from string import ascii_lowercase
from typing import Any

import psutil

from benchmarks.clients import connection, ignore, request, stall, trickle, vanish
from nosolink.data.documents import Document
from nosolink.search.limits import CONTEXT_LIMIT, MENTION_LIMIT
from nosolink.server.schema import BATCH_LIMIT

CLIENTS = 8
BAD_EVERY = 100  # requests

type Check = Callable[[Any], bool]


def _links(texts: list[str], context: str | None = None, **options: Any) -> tuple[bytes, Check]:
    mentions = [{"text": text, "context": context} for text in texts]
    sent = request("/link", {"mentions": mentions, **options})
    return sent, lambda rows: [row["text"] for row in rows] == texts


def _annotations(text: str) -> tuple[bytes, Check]:
    sent = request("/annotate", {"text": text})
    return sent, lambda rows: all(text[row["start"] : row["end"]] == row["text"] for row in rows)


def _good(texts: list[str], documents: list[Document]) -> Iterator[tuple[bytes, Check]]:
    """Requests of every kind, with checks. Many are new, so that a growing cache would show."""
    chance = random.Random(0)
    for number in count():
        text, article = chance.choice(texts), f"{chance.choice(documents).text} {number}"
        match number % 50:
            case 0:
                yield _links(chance.sample(texts, 30), top_k=3)
            case 1:
                yield _annotations(article)
            case 2 | 3:
                yield _links([text], article)
            case 4 | 5:
                yield _annotations(f"No {text}, seen {number} times.")
            case 6 | 7:
                yield request("/search", {"mentions": [text]}), lambda rows: len(rows[0]) == 10
            case 8 | 9:
                yield request("/concepts/MESH:D006073"), lambda found: found["name"] == "Gout"
            case 10:
                yield request("/health"), lambda health: health["status"] == "ok"
            case kind:
                yield _links([text if kind % 5 else f"{text} {number}"])


def _bad(port: int, texts: list[str]) -> Iterator[Coroutine[None, None, None]]:
    batch = request("/link", {"mentions": texts})
    wordy = request("/search", {"mentions": texts[:1] * 500, "top_k": 100})  # 8 MB come back
    for number in count():
        yield vanish(port, batch)
        yield vanish(port, batch[:-100])
        yield vanish(port, request("/link", {"mentions": ["gout"]}), 0)
        yield stall(port, b"")
        yield stall(port, batch[:30])
        yield stall(port, batch[:-100])
        yield trickle(port, batch)
        if number % 20 == 0:
            yield ignore(port, wordy)


async def fill_caches(port: int) -> None:
    """Send more new words than the server keeps, so that any later growth is a leak."""
    words = map("".join, product(ascii_lowercase, repeat=4))
    async with connection(port) as ask:
        for text in batched(islice(words, 100_000), 200, strict=True):
            await ask(request("/annotate", {"text": " ".join(text)}))


async def mixed(
    port: int, server: psutil.Process, texts: list[str], documents: list[Document], total: int
) -> list[tuple[str, str]]:
    """Any wrong answer to a good client raises, and so does a bad one that is never dropped."""
    good, bad, memory, done = _good(texts, documents), _bad(port, texts), [], Counter[str]()

    async def client(requests: Iterator[tuple[bytes, Check]], group: asyncio.TaskGroup) -> None:
        async with connection(port) as ask:
            for sent, check in requests:
                if not check(json.loads(await ask(sent))):
                    raise RuntimeError(f"a wrong answer to {sent[:300]!r}")
                done["good"] += 1
                if done["good"] % BAD_EVERY == 0:
                    done["bad"] += 1
                    group.create_task(asyncio.wait_for(next(bad), 90))

    async with asyncio.TaskGroup() as group:
        for _ in range(10):
            tenth = islice(good, total // 10)
            await asyncio.gather(*(client(tenth, group) for _ in range(CLIENTS)))
            memory.append(f"{server.memory_info().rss / 1e6:.0f}")
    await asyncio.sleep(1)
    left = [c for c in server.net_connections("tcp") if c.status != psutil.CONN_LISTEN]
    return [
        ("Requests of every kind, answered with no error", f"{done['good']:,}"),
        ("Clients that stalled, trickled, vanished or never read", f"{done['bad']:,}"),
        ("Connections left open at the end", str(len(left))),
        ("Server's memory after each tenth, MB", "; ".join(memory)),
    ]


def heavy_requests(texts: list[str], documents: list[Document]) -> dict[str, bytes]:
    def filled(pieces: Any, length: int = CONTEXT_LIMIT) -> str:
        return "".join(islice(pieces, length))[:length]

    chance = random.Random(0)
    prose = " ".join(document.text for document in documents)[:CONTEXT_LIMIT]
    brackets = filled(f"{'a-b-c-' * 10}({chance.choice('ABC')}{n % 99}X)" for n in range(20_000))
    lists = ["/".join(chance.choices(texts, k=60))[:MENTION_LIMIT] for _ in range(100)]
    contexts = [{"text": "ZQX", "context": brackets[n : n + 30_000]} for n in range(20)]
    many = [f"{chance.choice(texts)} {number}" for number in range(BATCH_LIMIT)]
    return {
        "The most mentions, with 10 candidates": request("/link", {"mentions": many, "top_k": 10}),
        "The longest mentions, all lists": request("/link", {"mentions": lists}),
        "Contexts full of brackets": request("/link", {"mentions": contexts}),
        "The longest context, full of brackets": _links(["ZQX"], brackets)[0],
        "The longest text, of abstracts": request("/annotate", {"text": prose}),
        "The longest text, of punctuation": request("/annotate", {"text": "(." * 500_000}),
        "The longest text, of diseases": request("/annotate", {"text": "gout, " * 166_000}),
        "The longest text, of spaces": request("/annotate", {"text": f"no gout{'fever':>999000}"}),
        "The first for another vocabulary": request("/health?to=MONDO"),
    }


async def longest_wait(port: int, server: psutil.Process, heavy: bytes) -> str:
    """Of a client beside it. The server's processor time leaves out the machine's other work."""

    async def send() -> None:
        async with connection(port) as ask:
            await ask(heavy)

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(server.cpu_times()[:2])

    load, waits = asyncio.create_task(send()), []
    async with connection(port) as ask:
        while not load.done():
            before = clocks()
            await ask(request("/link", {"mentions": ["ovarain cancer"]}))
            waits.append([end - start for start, end in zip(before, clocks(), strict=True)])
            await asyncio.sleep(0.01)
    await load
    return "; ".join(f"{1000 * max(column):.0f} ms" for column in zip(*waits, strict=True))
