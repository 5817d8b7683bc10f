"""What every table reader gives, and how a header is found."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high
from textwrap import shorten
from typing import Any, Literal, NamedTuple

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.cells import cell_text
from nosolink.errors import NosolinkError

HEAD = 100  # rows in which the header is looked for
TITLE = 3  # rows by which a title that repeats a column's name may come before the header
USUAL_COLUMNS = ("mention", "text", "disease", "diagnosis", "condition")  # of mentions

Wanted = Sequence[str]
Head = Mapping[int, Sequence[Any]]  # the first rows, by their numbers
Quotes = Literal["cells", "text"]  # whether quotes enclose cells or are part of the text


@dataclass(frozen=True, slots=True)
class Layout:
    """What is known of a table beforehand: for each column that it must have, the likely names.

    Where those are `guessed`, a cell of data may well equal one, so a header needs more evidence.
    A `header_row` of 0 means that there is none. In a table of `codes`, 250.00 is not 250.
    """

    wanted: Sequence[Wanted]
    delimiter: str | None = None
    sheet: str | None = None
    guessed: bool = False
    header_row: int | None = None
    quotes: Quotes | None = None
    codes: bool = False

    @property
    def reach(self) -> int:
        """How many rows to read in search of the header."""
        return HEAD + (self.header_row or 0)

    def fits(self, cells: Sequence[Any]) -> bool:
        keys = {_key(cell_text(cell)) for cell in cells}
        return all(keys.intersection(map(_key, names)) for names in self.wanted)

    def header(self, head: Head) -> int | None:
        """The number of the row that looks like the header."""
        numbers = head if self.header_row is None else head.keys() & {self.header_row}
        fitting = [number for number in numbers if self.fits(head[number])]
        if not fitting:
            return None
        # A title may hold a column's name too, but is narrower than the table.
        early, width = [n for n in fitting if n <= fitting[0] + TITLE], usual_width(head.values())
        return next((n for n in early if extent(head[n]) >= width), fitting[0])

    def doubt(self, source: Source, head: Head, header: int) -> UnclearError | None:
        """The complaint when a row above the header is as wide as the table, so may be data."""
        above = {n: cells for n, cells in head.items() if n < header and extent(cells)}
        if self.header_row or not above:
            return None
        width = usual_width(cells for n, cells in head.items() if n >= header)
        rows = list(above.values())
        if max(width, extent(head[header])) > 1:
            if not self.guessed and max(above) < header - 1:  # an empty row sets a title apart
                return None
            rows = [r for r in rows if extent(r) >= max(width, 2) and not _remark(r, head[header])]
        if not rows:
            return None
        return UnclearError(
            f"{source}: row {header} could be the header or data, as it has {_listing(rows[0])} "
            "above it; put the header first",
            "header-row",
        )

    def missing(self, source: Source, head: Iterable[Sequence[Any]]) -> NosolinkError:
        """The complaint when no row fits. It shows the row that looks most like a header."""
        first = list(islice(filter(extent, head), 10))
        if not first:
            return NosolinkError(f"{source}: is empty")
        cells = max(first, key=lambda row: min(extent(row), usual_width(first)))
        lacking = [names for names in self.wanted if not Layout([names]).fits(cells)] or self.wanted
        names = " and no column ".join(" or ".join(map(repr, names)) for names in lacking)
        where = f" in row {self.header_row}" if self.header_row else ""
        option = "header" if self.header_row is None else "column"
        return UnclearError(f"{source}: no column {names}{where}; it has {_listing(cells)}", option)


class Row(NamedTuple):
    """A row's cells, one a column. `fault` says why it could not be read, if so.

    `original` is the row in its own format, which a writer of that format can keep.
    """

    number: int
    cells: list[Any]
    fault: str = ""
    original: Any = None


class Sheet(NamedTuple):
    """Where a table lies: its workbook, the sheet's file in that archive, and the header's row."""

    source: Source
    part: str
    header_row: int


@dataclass(frozen=True, slots=True)
class Table:
    """A header, and the rows under it. `unit` is what their numbers count: lines or rows."""

    name: str
    header: list[str]
    rows: Iterator[Row]
    unit: str = "line"
    schema: Any = None  # Arrow's, where the format has one
    sheet: Sheet | None = None
    delimiter: str | None = None  # of a text file with several columns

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


def extent(cells: Sequence[Any]) -> int:
    """How many cells there are, up to the last that holds anything."""
    return next((i for i in range(len(cells), 0, -1) if cell_text(cells[i - 1]).strip()), 0)


def usual_width(rows: Iterable[Sequence[Any]]) -> int:
    return median_high([width for width in map(extent, rows) if width] or [0])


def is_prose(cells: Sequence[Any]) -> bool:
    """Whether a line was split only at punctuation, which a space follows, unlike a delimiter.

    >>> is_prose(["Dermatitis", " Atopic"]), is_prose(["7", "gout"])
    (True, False)
    """
    return len(cells) > 1 and all(cell_text(cell).startswith(" ") for cell in cells[1:])


def stand_in_header(width: int) -> list[str]:
    """Names for the columns of a table that has no header."""
    return ["text"] if width == 1 else [f"column_{n}" for n in range(1, width + 1)]


def _remark(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    """Whether a row is a comment or a sentence, however many cells it has."""
    sentence = is_prose(cells[: extent(cells)]) and not is_prose(header)
    return sentence or cell_text(cells[0]).startswith("#")


def _listing(cells: Sequence[Any]) -> str:
    return shorten(", ".join(repr(cell_text(cell)[:40]) for cell in cells if cell), 300)


def _key(name: str) -> str:
    return re.sub(r"[\s_#\"-]", "", name).casefold() or name.strip()
