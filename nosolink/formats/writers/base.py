"""What every writer of results does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import IO, Any, NamedTuple

from nosolink.data.documents import Record
from nosolink.data.tables import Row
from nosolink.formats.columns import COLUMNS, detail_cells, detail_columns, result_cells
from nosolink.formats.mentions import Mentions
from nosolink.search import Link, Linker


class Batch(NamedTuple):
    """Rows, what `render` made of each one's link, and the articles that they came from, if any."""

    rows: list[Row]
    results: list[Any]
    records: list[Record]


@dataclass
class Writer(ABC):
    """Writes one file, of the links that `linker` made."""

    file: IO[bytes]
    mentions: Mentions
    linker: Linker
    top_k: int

    def start(self) -> None:  # noqa: B027
        """Write what comes before the rows."""

    @abstractmethod
    def render(self, link: Link, fault: str) -> Any:
        """Prepare a link for writing, once for all the rows that share it."""

    @abstractmethod
    def write(self, batch: Batch) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Write what comes after the rows."""

    def abandon(self) -> None:  # noqa: B027
        """Let go of what a file that will not be finished holds."""

    def emit(self, texts: Iterable[str]) -> None:
        # Half a surrogate pair, which JSON can hold, goes back out as the escape that it was.
        self.file.write("".join(texts).encode(errors="backslashreplace"))


class TableWriter(Writer):
    """A writer of the input's columns followed by the result's."""

    @property
    def added_columns(self) -> list[str]:
        """Names that the input has are numbered: the result's all alike, the details' one by one.

        So a table with a `reason` of its own, as many have, still gets a plain `concept_id`.
        """
        taken = {name.strip().lower() for name in self.mentions.table.header}
        names = [*COLUMNS, *(["candidates"] if self.top_k > 1 else []), "error"]
        number = next(n for n in count(1) if taken.isdisjoint(_numbered(name, n) for name in names))
        details = [
            next(free for n in count(number) if (free := _numbered(name, n)) not in taken)
            for name in detail_columns(roll_up=bool(self.linker.roll_up))
        ]
        return [*(_numbered(name, number) for name in names), *details]

    def added_cells(self, link: Link, fault: str) -> list[Any]:
        candidates = ["|".join(c.id for c in link.candidates)] if self.top_k > 1 else []
        details = detail_cells(link, roll_up=bool(self.linker.roll_up))
        return [*result_cells(link), *candidates, fault, *details]


def _numbered(name: str, number: int) -> str:
    return f"{name}_{number}" if number > 1 else name


def distinct(names: Iterable[str]) -> list[str]:
    """Number the names that repeat, for a format that finds a column by its name.

    >>> distinct(["a", "b", "a"])
    ['a', 'b', 'a_2']
    """
    names = list(names)
    taken, numbers = set(names), dict[str, int]()
    for i, name in enumerate(names):
        if name in numbers:
            numbers[name] = next(n for n in count(numbers[name] + 1) if f"{name}_{n}" not in taken)
            names[i] = f"{name}_{numbers[name]}"
        numbers.setdefault(name, 1)
    return names
