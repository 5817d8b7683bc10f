"""What every table reader gives, and how a header is found."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high
from textwrap import shorten
from typing import Any, NamedTuple

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.cells import cell_text
from nosolink.errors import NosolinkError

HEAD = 100  # rows in which the header is looked for
TITLE = 3  # rows by which a title that repeats a column's name may come before the header

Wanted = Sequence[str]


@dataclass(frozen=True, slots=True)
class Layout:
    """What is known of a table beforehand: for each column that it must have, the likely names.

    Where those are `guessed`, a cell of data may well equal one, so a header needs more evidence.
    """

    wanted: Sequence[Wanted]
    delimiter: str | None = None
    sheet: str | None = None
    guessed: bool = False

    def fits(self, cells: Sequence[Any]) -> bool:
        keys = {_key(cell_text(cell)) for cell in cells}
        return all(keys.intersection(map(_key, names)) for names in self.wanted)

    def header(self, head: Sequence[Sequence[Any]]) -> int | None:
        """Which of a table's first rows is its header."""
        fitting = [i for i, cells in enumerate(head) if self.fits(cells)]
        if not fitting:
            return None
        # A title may hold a column's name too, but is narrower than the table.
        early, width = [i for i in fitting if i <= fitting[0] + TITLE], usual_width(head)
        place = next((i for i in early if extent(head[i]) >= width), fitting[0])
        if self.guessed and max(map(extent, head[:place]), default=0) >= max(width, 2):
            return None
        return place

    def missing(self, source: Source, head: Iterable[Sequence[Any]]) -> NosolinkError:
        """The complaint when no row fits. It shows the row that looks most like a header."""
        first = list(islice(head, 10))
        cells = max(first, key=lambda row: min(extent(row), usual_width(first)), default=())
        if not extent(cells):
            return NosolinkError(f"{source}: is empty")
        lacking = [names for names in self.wanted if not Layout([names]).fits(cells)] or self.wanted
        names = " and no column ".join(" or ".join(map(repr, names)) for names in lacking)
        found = shorten(", ".join(repr(cell_text(cell)[:40]) for cell in cells if cell), 300)
        return UnclearError(f"{source}: no column {names}; it has {found}", "column")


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


def extent(cells: Sequence[Any]) -> int:
    """How many cells there are, up to the last that holds anything."""
    return next((i for i in range(len(cells), 0, -1) if cell_text(cells[i - 1]).strip()), 0)


def usual_width(rows: Iterable[Sequence[Any]]) -> int:
    return median_high([width for width in map(extent, rows) if width] or [0])


def _key(name: str) -> str:
    return re.sub(r"[\s_#\"-]", "", name).casefold() or name.strip()
