"""The id spaces that a request may ask for, each with a linker that is made on first use."""

import asyncio
from collections.abc import Callable, Mapping
from functools import cache, partial

from fastapi import HTTPException

from nosolink import Linker, NosolinkError
from nosolink.indexer.builtin import builtin_index
from nosolink.indexer.scan import Device
from nosolink.search.map import BUILTIN_FOR, spelled_prefix
from nosolink.server.review.saved import CorrectionsFile
from nosolink.server.threads import in_thread
from nosolink.server.turns import THREADS, Turns

type Opener = Callable[[], Linker]

_KEPT = 4  # further linkers, since each takes memory and an ontology may have a hundred prefixes


def index_spaces(linker: Linker, device: Device) -> dict[str, Opener]:
    """An opener for each prefix of a linker's index. They all share that index."""
    make = partial(
        Linker, linker.index, roll_up=linker.roll_up, device=device, finder=linker.finder
    )
    return {prefix: partial(make, to=prefix) for prefix in linker.index.concepts.prefixes()}


def builtin_spaces(linker: Linker, device: Device) -> dict[str, Opener]:
    """An opener for each prefix of the built-in vocabularies, of which `linker` has one."""
    load = cache(builtin_index)

    def open_(to: str) -> Linker:
        name = BUILTIN_FOR[to]
        index = linker.index if name == linker.index.origin.vocabulary else load(name)
        return Linker(index, to=to, roll_up=linker.roll_up, device=device, finder=linker.finder)

    return {prefix: partial(open_, prefix) for prefix in BUILTIN_FOR}


class IdSpaces:
    def __init__(
        self, linker: Linker, others: Mapping[str, Opener], saved: CorrectionsFile | None = None
    ) -> None:
        self._saved = saved
        self.prefixes = sorted({*others, *filter(None, [linker.to])})
        self._others, self._opening = others, asyncio.Lock()
        self._threads = asyncio.Semaphore(THREADS)
        self._own = Turns(_warmed(linker), self._threads)
        self._ready: dict[str, Turns] = {}  # the last used comes last

    async def linker(self, to: str | None) -> Linker:
        return (await self.turns(to)).linker

    async def turns(self, to: str | None) -> Turns:
        """Those of an id space, whose linker has the corrections file as it is now."""
        turns = await self._opened(to)
        if self._saved:
            turns.linker = await self._saved.laid_over(turns.linker)
        return turns

    async def _opened(self, to: str | None) -> Turns:
        """Those of the linker for an id space. Making one holds up no request for another."""
        if to is None or (prefix := self._spelled(to)) == self._own.linker.to:
            return self._own
        if prefix not in self._ready:
            async with self._opening:
                if prefix not in self._ready:
                    self._ready[prefix] = Turns(await in_thread(self._open, prefix), self._threads)
                    if len(self._ready) > _KEPT:
                        del self._ready[next(iter(self._ready))]
        turns = self._ready[prefix] = self._ready.pop(prefix)
        return turns

    def _open(self, prefix: str) -> Linker:
        try:
            return _warmed(self._others[prefix]())
        except NosolinkError as error:  # such as a roll-up to a concept that its vocabulary lacks
            raise HTTPException(422, f"to: {error}") from error

    def _spelled(self, to: str) -> str:
        try:
            return spelled_prefix(to, self.prefixes, "this server")
        except NosolinkError:  # whose message repeats the value
            known = ", ".join(self.prefixes) or "none"
            raise HTTPException(422, f"to: the prefixes that work are: {known}") from None


def _warmed(linker: Linker) -> Linker:
    """Whatever is loaded on first use is loaded now, and not while requests wait."""
    linker.link_many(["a mistyped mentoin", "ZQX"], top_k=2)
    linker.annotate("No fever.")
    linker.concept("")
    return linker
