"""Answering a batch in slices of a few milliseconds, so that other requests get their turn.

Slices run on the event loop. A thread would be no faster, and each small request would have to win
the interpreter's lock back from it after every FAISS or NumPy call.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from pydantic_core import to_json

Mention = tuple[str, str | None]  # text and context

# Work is counted in short mentions.
SLICE = 128
_CANDIDATES = 16  # cost about as much as one mention
_CHARACTERS = 300  # likewise


async def answer(
    mentions: list[Mention], top_k: int, rows: Callable[[list[Mention]], Iterable[Any]]
) -> bytes:
    """A JSON list of each mention's row."""
    done: dict[Mention, bytes] = {}
    for taken, work in _slices(dict.fromkeys(mentions), top_k):
        if done:
            await asyncio.sleep(0)
        found = rows(taken) if work <= 2 * SLICE else await asyncio.to_thread(rows, taken)
        done.update(zip(taken, map(to_json, found), strict=True))
    return b"[%b]" % b",".join(map(done.__getitem__, mentions))


def _slices(mentions: Iterable[Mention], top_k: int) -> Iterator[tuple[list[Mention], float]]:
    """Neighbours with one context stay together, however many, so that it is read once."""
    taken: list[Mention] = []
    work, last = 0.0, None
    for text, context in mentions:
        if not context or context != last:
            if work >= SLICE:
                yield taken, work
                taken, work = [], 0.0
            work += len(context or "") / _CHARACTERS
        taken.append((text, context))
        work, last = work + 1 + top_k / _CANDIDATES + len(text) / _CHARACTERS, context
    if taken:
        yield taken, work
