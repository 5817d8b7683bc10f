"""The corrections file that a server follows, and in which the page saves choices."""

import asyncio
from pathlib import Path
from weakref import WeakKeyDictionary

from nosolink import Linker
from nosolink.data.additions import read_additions


class CorrectionsFile:
    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path, self.writable = path, writable
        self._made: WeakKeyDictionary[Linker, tuple[Linker, str]] = WeakKeyDictionary()

    def version(self) -> str:
        """It changes whenever the file does, whoever wrote it."""
        try:
            stat = self.path.stat()
        except FileNotFoundError:
            return ""
        return f"{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}"

    async def laid_over(self, linker: Linker) -> Linker:
        """This linker, if it has the file as it is now, or else one that has."""
        plain, applied = self._made.get(linker, (linker, ""))
        if (version := self.version()) == applied:
            return linker
        rows = read_additions(self.path)[1] if version else []
        linker = await asyncio.to_thread(plain.extend, (), rows)
        self._made[linker] = plain, version
        return linker
