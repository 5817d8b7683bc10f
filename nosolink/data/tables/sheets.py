"""Finding the table among the sheets of a workbook, of whatever format."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.cells import cell_text
from nosolink.data.tables.table import Head, Layout, Row, Table, extent, stand_in_header
from nosolink.errors import NosolinkError

COLUMN_LIMIT = 16_384  # Excel's
ROW_LIMIT = 1_048_576

Numbered = Iterator[tuple[int, list[Any]]]  # rows, with None for an empty cell


class Found(NamedTuple):
    table: Table
    title: str
    header_row: int


def find_table(
    source: Source, layout: Layout, visible: Mapping[str, bool], read: Callable[[str], Numbered]
) -> Found:
    """The one sheet that has the header. `visible` holds every title, and `read` takes one."""
    titles = [title for title in visible if visible[title]]
    if layout.sheet is not None:
        asked = layout.sheet.strip().casefold()
        titles = [title for title in visible if title.strip().casefold() == asked]
        if not titles:
            raise NosolinkError(f"{source}: no sheet {layout.sheet!r} among {list(visible)}")
    rests = {title: _filled(read(title)) for title in titles}
    heads = {title: dict(islice(rest, layout.reach)) for title, rest in rests.items()}
    if layout.header_row == 0:
        heads = {t: {0: stand_in_header(_width(head))} | head for t, head in heads.items() if head}
    title, number = _find_header(source, heads, layout)
    head = {n: cells for n, cells in heads[title].items() if n >= number}
    width = _width(head)  # a column may have cells and no heading
    names = [cell_text(cell) for cell in _padded(head.pop(number), width)]
    rows = _rows(chain(head.items(), rests[title]), width)
    return Found(Table(source.name, names, rows, "row"), title, number)


def _filled(rows: Numbered) -> Numbered:
    """The rows that hold anything, up to their last cell."""
    for number, cells in rows:
        while cells and cells[-1] is None:
            cells.pop()
        if extent(cells):
            yield number, cells


def _find_header(source: Source, heads: Mapping[str, Head], layout: Layout) -> tuple[str, int]:
    """The sheet that holds the table, and the number of the header's row."""
    found = {title: n for title, head in heads.items() if (n := layout.header(head)) is not None}
    if not found:
        raise layout.missing(source, (cells for head in heads.values() for cells in head.values()))
    doubts = {t: doubt for t, n in found.items() if (doubt := layout.doubt(source, heads[t], n))}
    title, *rivals = [title for title in found if title not in doubts] or found
    if rivals:
        raise UnclearError(f"{source}: the sheets {[title, *rivals]} each hold a table", "sheet")
    if title in doubts:
        raise doubts[title]
    return title, found[title]


def _width(head: Head) -> int:
    return max(map(len, head.values()))


def _rows(rows: Numbered, width: int) -> Iterator[Row]:
    for number, cells in rows:
        rest = cells[width:]
        fault = f"more cells than columns; the rest: {cell_text(rest)}" if rest else ""
        yield Row(number, _padded(cells, width), fault)


def _padded(cells: list[Any], width: int) -> list[Any]:
    return cells[:width] + [None] * (width - len(cells))
