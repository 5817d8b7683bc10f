"""Sharing one linker among requests: small ones are put together, and large ones are cut up.

A small request runs on the event loop, where it costs least. It is small only if the worst text of
its size would be quick. All else runs in threads, a slice at a time, while its client stays.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress

from nosolink import Linker
from nosolink.server.jobs import Job, Mention
from nosolink.server.threads import in_thread

Rows = dict[Mention, bytes]

# Sizes, as `Job.size` counts them.
SMALL = 400
SLICE = 10_000
# Fewer than asyncio has, so that some are left for other work.
THREADS = 4


class ClientGoneError(Exception):
    """Nobody waits for the answer any more."""


async def _never() -> bool:
    return False


class Turns:
    def __init__(self, linker: Linker, threads: asyncio.Semaphore | None = None) -> None:
        self.linker = linker
        self._threads = threads or asyncio.Semaphore(THREADS)
        self._next: dict[Job, tuple[list[Mention], Rows]] = {}

    async def answer(
        self, job: Job, mentions: list[Mention], gone: Callable[[], Awaitable[bool]] = _never
    ) -> list[bytes]:
        """Each mention's row, as JSON. `gone` tells whether the client has left."""
        rows: Rows = {}
        for taken, size in _slices(dict.fromkeys(mentions), job):
            if size <= SMALL:
                rows |= await self._together(job, taken)
                continue
            async with self._threads:
                if await gone():
                    raise ClientGoneError
                rows |= await in_thread(self._rows, job, taken)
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
        return dict(zip(mentions, job.rows(self.linker, mentions), strict=True))


def _slices(mentions: Iterable[Mention], job: Job) -> Iterator[tuple[list[Mention], float]]:
    """A context that neighbours share counts once, since it is read once."""
    taken: list[Mention] = []
    size, last = 0.0, None
    for text, context in mentions:
        if size >= SLICE:
            yield taken, size
            taken, size, last = [], 0.0, None
        taken.append((text, context))
        size, last = size + job.size(text, None if context == last else context), context
    if taken:
        yield taken, size
