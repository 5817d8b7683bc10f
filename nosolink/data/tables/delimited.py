"""Reading CSV and TSV, whichever of the usual delimiters they have."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from nosolink.data.source import Source, UnclearError, lines_of
from nosolink.data.tables.blocks import Block, BlockRows
from nosolink.data.tables.quotes import Splitter
from nosolink.data.tables.table import (
    TITLE,
    Head,
    Layout,
    Row,
    Table,
    extent,
    is_prose,
    stand_in_header,
    usual_width,
)
from nosolink.errors import NosolinkError

DELIMITERS = ",;\t|"
_UNDIVIDED = "\x1f"  # the delimiter of a single column, whose commas are text
_HEAD_SIZE = _BLOCK_SIZE = 2_000_000  # characters
_MOST_CELLS = 500_000
_WORTH_ARROW = 100_000  # less is split before Arrow would have started


def read_delimited(source: Source, layout: Layout) -> Table:
    """The delimiter is the one that splits some early line into a header."""
    rest = _Rest(source)
    first = _first(source, rest.lines(), layout)
    delimiters = layout.delimiter or DELIMITERS + _UNDIVIDED
    heads = {d: Splitter(d, layout.quotes).head(first) for d in delimiters}
    if layout.header_row == 0:
        delimiter = _only(source, [d for d in heads if is_divided(heads[d])] or [delimiters[-1]])
        header, start = stand_in_header(max(map(len, heads[delimiter].values()), default=0)), 1
        if not layout.fits(header):
            raise layout.missing(source, [header])
    else:
        delimiter, number = _find_header(source, heads, layout)
        if doubt := layout.doubt(source, heads[delimiter], number):
            raise doubt
        header = heads[delimiter][number]
        start = next((n for n in heads[delimiter] if n > number), len(first) + 1)
    rest.put_back(first[start - 1 :])
    runs = _runs(source, rest, Splitter(delimiter, layout.quotes), len(header))
    between = None if delimiter == _UNDIVIDED else delimiter
    return Table(source.name, header, BlockRows(runs), delimiter=between)


class _Rest:
    """What is left of a text, to be taken a line or a block at a time."""

    def __init__(self, source: Source) -> None:
        self._blocks, self._lines = source.blocks("", _BLOCK_SIZE), deque[str]()
        self.number = 1  # of the next line; whoever takes a block counts its lines

    def lines(self) -> Iterator[str]:
        while self._lines or self._refill():
            self.number += 1
            yield self._lines.popleft()

    def blocks(self) -> Iterator[str]:
        while text := "".join(self._lines) or next(self._blocks, ""):
            self._lines.clear()
            yield text

    def put_back(self, lines: list[str]) -> None:
        self._lines.extendleft(reversed(lines))
        self.number -= len(lines)

    def _refill(self) -> bool:
        self._lines += lines_of(next(self._blocks, ""))
        return bool(self._lines)


def _runs(source: Source, rest: _Rest, splitter: Splitter, width: int) -> Iterator[Iterable[Row]]:
    for text in rest.blocks():
        first, batch = rest.number, None
        if len(text) > _WORTH_ARROW * max(1, width // 100):
            from nosolink.data.tables.plain import plain_rows

            batch = plain_rows(text, splitter.delimiter, splitter.quotes, width)
        if batch is None:
            rest.number += len(lines := lines_of(text))
            yield _rows(splitter.records(source, lines, first, width, rest.lines()), width)
        else:
            rest.number += len(batch)
            yield Block(first, batch)


def _first(source: Source, lines: Iterator[str], layout: Layout) -> list[str]:
    """The lines among which the header is sought: fewer, if they are huge."""
    first, size = list[str](), 0
    for line in islice(lines, layout.reach):
        if max(map(line.count, layout.delimiter or DELIMITERS)) > _MOST_CELLS:
            limit = f"the limit of {_MOST_CELLS:,} cells"
            raise NosolinkError(f"{source}, line {len(first) + 1}: over {limit}")
        first.append(line)
        size += len(line)
        if size > _HEAD_SIZE and len(first) > (layout.header_row or 1):
            break
    return first


def is_divided(head: Head) -> bool:
    """Whether most lines hold the delimiter, and not merely as punctuation."""
    rows = list(filter(extent, head.values()))
    return 2 * sum(len(cells) > 1 and not is_prose(cells) for cells in rows) > len(rows)


def _find_header(
    source: Source, heads: dict[str, dict[int, list[str]]], layout: Layout
) -> tuple[str, int]:
    """The delimiter, and the number of the header's line."""
    headers = {d: number for d, head in heads.items() if (number := layout.header(head))}
    widths = {delimiter: usual_width(head.values()) for delimiter, head in heads.items()}
    if not headers:
        raise layout.missing(source, heads[max(widths, key=widths.__getitem__)].values())
    first = min(headers.values())
    wide = [d for d, n in headers.items() if n <= first + TITLE and _is_wide(heads[d], n, layout)]
    if wide:
        delimiter = _only(source, [d for d in wide if widths[d] > 1] or wide)
    else:
        delimiter = layout.delimiter or _UNDIVIDED
    if delimiter not in headers:
        raise layout.missing(source, heads[delimiter].values())
    return delimiter, headers[delimiter]


def _is_wide(head: Head, number: int, layout: Layout) -> bool:
    """Whether a line heads several columns. Within a single one, "Disease, Wilson" does not."""
    header = head[number]
    if len(header) == 1:
        return False
    if layout.header_row or len(layout.wanted) > 1:
        return True
    titled = any(extent(cells) for n, cells in head.items() if n < number)
    if is_prose(header) and titled and len(header) == 2:
        return False
    below = [cells for n, cells in head.items() if n > number and extent(cells)]
    continues = 2 * sum(len(cells) > 1 for cells in below) > len(below) or not below
    return continues or not (titled or is_prose(header))


def _only(source: Source, delimiters: list[str]) -> str:
    if len(delimiters) > 1:
        either = " or ".join(map(repr, delimiters))
        raise UnclearError(f"{source}: its columns could be split at {either}", "delimiter")
    return delimiters[0]


def _rows(records: Iterator[tuple[int, list[str]]], width: int) -> Iterator[Row]:
    for number, cells in records:
        # In a single column, an empty row is a blank cell.
        if width > 1 and not (cells[0].strip() or "".join(cells).strip()):
            continue
        if len(cells) == width:
            yield Row(number, cells)
        elif extent(cells[width:]):
            yield Row(number, cells[:width], f"more cells than columns; the rest: {cells[width:]}")
        else:
            yield Row(number, cells[:width] + [""] * (width - len(cells)))
