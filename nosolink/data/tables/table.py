"""What every table reader gives, and how a header is found."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from textwrap import shorten
from typing import Any, NamedTuple

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.cells import cell_text
from nosolink.errors import NosolinkError

HEAD = 100  # rows in which the header is looked for
_TITLE = 3  # rows by which a title that repeats a column's name may come before the header

Wanted = Sequence[str]


@dataclass(frozen=True, slots=True)
class Layout:
    """What is known of a table beforehand: for each column that it must have, the likely names."""

    wanted: Sequence[Wanted]
    delimiter: str | None = None
    sheet: str | None = None

    def fits(self, cells: Sequence[Any]) -> bool:
        keys = {_key(cell_text(cell)) for cell in cells}
        return all(keys.intersection(map(_key, names)) for names in self.wanted)

    def header(self, head: Sequence[Sequence[Any]]) -> int | None:
        """Which of a table's first rows is its header."""
        fitting = (i for i, cells in enumerate(head) if self.fits(cells))
        first = next(fitting, None)
        if first is None or filled(head[first]) > 1:
            return first
        return next((i for i in fitting if i <= first + _TITLE and filled(head[i]) > 1), first)

    def missing(self, source: Source, head: Iterable[Sequence[Any]]) -> UnclearError:
        """The complaint when no row fits. It shows the row that looks most like a header."""
        cells = max(islice(head, 10), key=filled, default=())
        lacking = [names for names in self.wanted if not Layout([names]).fits(cells)]
        names = " and no column ".join(" or ".join(map(repr, names)) for names in lacking)
        found = shorten(", ".join(repr(cell_text(cell)[:40]) for cell in cells if cell), 300)
        return UnclearError(f"{source}: no column {names}; it has {found or 'none'}", "column")


class Row(NamedTuple):
    """A row's cells, one a column. `fault` says why it could not be read, if so.

    `original` is the row in its own format, which a writer of that format can keep.
    """

    number: int
    cells: list[Any]
    fault: str = ""
    original: Any = None


@dataclass(frozen=True, slots=True)
class Table:
    """A header, and the rows under it. `unit` is what their numbers count: lines or rows."""

    name: str
    header: list[str]
    rows: Iterator[Row]
    unit: str = "line"
    schema: Any = None  # Arrow's, where the format has one
    sheet: str | None = None

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that there is, in any case or spacing."""
        for name in names:
            alike = [i for i, cell in enumerate(self.header) if _key(cell) == _key(name)]
            found = [i for i in alike if self.header[i] == name] or alike
            if len(found) > 1:
                raise NosolinkError(f"{self.name}: {len(found)} columns are {name!r}; rename one")
            if found:
                return found[0]
        return None

    def column(self, *names: str) -> int:
        """As `find`, for a column that must be there."""
        if (found := self.find(*names)) is None:
            raise NosolinkError(f"{self.name}: no column {names[0]!r}")
        return found

    def where(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"

    def texts(self) -> Iterator[tuple[int, list[str]]]:
        """The numbered rows that hold anything, as trimmed text. A faulty row is an error."""
        for row in self.rows:
            if row.fault:
                raise NosolinkError(f"{self.where(row.number)}: {row.fault}")
            if any(cells := [cell_text(cell).strip() for cell in row.cells]):
                yield row.number, cells


def filled(cells: Sequence[Any]) -> int:
    return sum(bool(cell_text(cell).strip()) for cell in cells)


def _key(name: str) -> str:
    return re.sub(r"[\s_#\"-]", "", name).casefold() or name.strip()
