"""Sharing one linker among requests: large batches are cut up, and small ones are put together.

A turn takes milliseconds, and runs on the event loop. In a thread it would be no faster, and each
small request would have to win the interpreter's lock back after every FAISS or NumPy call.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from pydantic_core import to_json

from nosolink import Linker

Mention = tuple[str, str | None]  # text and context
Rows = dict[Mention, bytes]

# Work is counted in short mentions.
SLICE = 128
_CANDIDATES = 16  # cost about as much as one mention
_CHARACTERS = 300  # likewise


class Job(NamedTuple):
    """What is asked about each mention. Requests for the same job can share a turn."""

    top_k: int
    threshold: float | None = None
    single: bool = False
    search: bool = False


class Turns:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._next: dict[Job, tuple[list[Mention], Rows]] = {}

    async def answer(self, job: Job, mentions: list[Mention]) -> bytes:
        """A JSON list of each mention's row."""
        rows: Rows = {}
        for taken, work in _slices(dict.fromkeys(mentions), job.top_k):
            if work <= 2 * SLICE:
                rows |= await self._together(job, taken)
            else:
                rows |= await asyncio.to_thread(self._rows, job, taken)
        return b"[%b]" % b",".join(map(rows.__getitem__, mentions))

    async def _together(self, job: Job, mentions: list[Mention]) -> Rows:
        """Let the requests that are ready join in. The first to go on does the work of all."""
        waiting, rows = turn = self._next.setdefault(job, ([], {}))
        waiting += mentions
        await asyncio.sleep(0)
        if self._next.get(job) is turn:
            del self._next[job]
            with suppress(Exception):  # each then tries alone, so only the one at fault fails
                rows |= self._rows(job, waiting)
        return {m: rows[m] for m in mentions} if rows else self._rows(job, mentions)

    def _rows(self, job: Job, mentions: list[Mention]) -> Rows:
        texts, contexts = zip(*mentions, strict=True)
        if job.search:
            found = self.linker.search(texts, job.top_k)
            rows = [to_json([candidate.to_dict() for candidate in ranked]) for ranked in found]
        else:
            links = self.linker.link_many(
                texts,
                contexts=contexts,
                top_k=job.top_k,
                threshold=job.threshold,
                single=job.single,
            )
            rows = [to_json(link.to_dict()) for link in links]
        return dict(zip(mentions, rows, strict=True))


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
