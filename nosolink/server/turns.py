"""Sharing one linker among requests: large batches are cut up, and small ones are put together.

A turn takes milliseconds, and runs on the event loop. In a thread it would be no faster, and each
small request would have to win the interpreter's lock back after every FAISS or NumPy call.
"""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pydantic_core import to_json

from nosolink import Linker
from nosolink.server.jobs import Job, Mention

Rows = dict[Mention, bytes]

SLICE = 128  # work, counted in short mentions


class Turns:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._next: dict[Job, tuple[list[Mention], Rows]] = {}

    async def answer(self, job: Job, mentions: list[Mention]) -> list[bytes]:
        """Each mention's row, as JSON."""
        rows: Rows = {}
        for taken, work in _slices(dict.fromkeys(mentions), job):
            if work <= 2 * SLICE:
                rows |= await self._together(job, taken)
            else:
                rows |= await asyncio.to_thread(self._rows, job, taken)
        return [rows[mention] for mention in mentions]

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
        return dict(zip(mentions, map(to_json, job.rows(self.linker, mentions)), strict=True))


def _slices(mentions: Iterable[Mention], job: Job) -> Iterator[tuple[list[Mention], float]]:
    """Neighbours with one context stay together, however many, so that it is read once."""
    taken: list[Mention] = []
    work, last = 0.0, None
    for text, context in mentions:
        if not context or context != last:
            if work >= SLICE:
                yield taken, work
                taken, work = [], 0.0
            work += job.reading(context or "")
        taken.append((text, context))
        work, last = work + job.work(text), context
    if taken:
        yield taken, work
