"""The corrections file that a server follows, and in which the page saves choices."""

import logging
from collections.abc import Container, Mapping
from hashlib import sha256
from pathlib import Path
from threading import RLock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from fastapi import HTTPException

from nosolink import Linker, NosolinkError
from nosolink.data.concepts import Correction
from nosolink.data.corrections import edit_corrections, read_corrections
from nosolink.data.source import StrPath
from nosolink.server.review.schema import Answer, Change
from nosolink.server.threads import in_thread

log = logging.getLogger(__name__)


class Reading(NamedTuple):
    """The file's rows, as they were at one version of it."""

    version: str
    rows: list[Correction]

    def answers(self, mentions: Container[str] | None = None) -> dict[str, Answer]:
        """Those of some mentions, or of all."""
        rows = (row for row in self.rows if mentions is None or row.mention in mentions)
        return {row.mention: Answer.of(row) for row in rows}


class Receipt(NamedTuple):
    """The file's version before and after some changes, and those of them that were not made."""

    before: str
    version: str
    overtaken: list[str]
    refused: list[tuple[str, str]]


class CorrectionsFile:
    """A file that `linker` can take. If it is to be `writable`, it is made when it is missing."""

    def __init__(self, path: StrPath, linker: Linker, *, writable: bool) -> None:
        path = Path(path)
        self.path, self._linker, self._turn = path.absolute(), linker, RLock()
        self.key = sha256(bytes(path.resolve())).hexdigest()  # names the file, and tells no path
        self._versions: WeakKeyDictionary[Linker, str] = WeakKeyDictionary()
        rows = [] if writable and not path.exists() else read_corrections(path)
        linker.with_corrections(rows)
        self._last = Reading("unread", [])
        self.writable = writable and _is_editable(path)

    def version(self) -> str:
        """It changes whenever the file does, whoever wrote it."""
        try:
            stat = self.path.stat()
        except FileNotFoundError:
            return ""
        return f"{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}"

    def read(self) -> Reading:
        with self._turn:
            if (version := self.version()) != self._last.version:
                try:
                    self._last = Reading(version, read_corrections(self.path) if version else [])
                except NosolinkError as error:
                    raise self._unusable(error) from error
            return self._last

    async def laid_over(self, linker: Linker) -> Linker:
        """This linker, if it has the file as it is now, or else one that has."""
        while self._versions.get(linker) != self.version():
            linker, version = await in_thread(self._laid_over, linker)
            self._versions[linker] = version
        return linker

    def change(self, changes: list[Change]) -> Receipt:
        """Make the changes that are sound, and that undo nothing that the page has not seen."""
        with self._turn:
            before = self.read()
            standing = before.answers({change.mention for change in changes})
            overtaken, refused, made = [], [], {}
            for change in changes:
                if standing.get(change.mention) not in (change.was, change.answer):
                    overtaken.append(change.mention)
                elif fault := self._fault(change):
                    refused.append((change.mention, fault))
                else:
                    made[change.mention] = change.answer
            if made:
                write_answers(self.path, made)
            return Receipt(before.version, self.version(), overtaken, refused)

    def _fault(self, change: Change) -> str:
        """Why the server could not start with this row in its file, if so."""
        try:
            if change.answer:
                self._linker.with_corrections(
                    [change.answer.correction(change.mention, "this row")]
                )
        except NosolinkError as error:
            return str(error).removeprefix("this row: ")
        return ""

    def _laid_over(self, linker: Linker) -> tuple[Linker, str]:
        version, rows = self.read()
        try:
            return linker.with_corrections(rows), version
        except NosolinkError as error:
            raise self._unusable(error) from error

    def _unusable(self, error: NosolinkError) -> HTTPException:
        """No answer is better than one that ignores the file. Only who may write it sees rows."""
        cause = str(error) if self.writable else "`nosolink link --corrections` names the fault"
        return HTTPException(503, f"The corrections file needs mending: {cause}")


def write_answers(path: Path, answers: Mapping[str, Answer | None]) -> None:
    ids = {mention: answer.ids if answer else None for mention, answer in answers.items()}
    broader = [mention for mention, answer in answers.items() if answer and answer.broader]
    edit_corrections(path, ids, broader)


def _is_editable(path: Path) -> bool:
    try:
        edit_corrections(path, {})
    except NosolinkError as error:
        if not path.exists():
            raise
        log.warning(f"{error}, so the page keeps its choices in the browser")
        return False
    return True
