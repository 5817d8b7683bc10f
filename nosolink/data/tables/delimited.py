"""Reading CSV and TSV, whichever of the usual delimiters they have."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.table import HEAD, TITLE, Layout, Row, Table, extent, usual_width
from nosolink.errors import NosolinkError

_DELIMITERS = ",;\t|"
_UNDIVIDED = "\x1f"  # the delimiter of a single column, whose commas are text
_CELL_LIMIT = 2**25  # characters; it stops an unclosed quote from reading a whole file into memory


def read_delimited(source: Source, layout: Layout) -> Table:
    """The delimiter is the one that splits some early line into a header."""
    csv.field_size_limit(max(csv.field_size_limit(), _CELL_LIMIT))
    lines = source.lines(newline="")
    head = list(islice(lines, HEAD))
    delimiter, skip = _find_header(source, head, layout)
    records = _records(source, chain(head[skip:], lines), delimiter, skip)
    _, header = next(records)
    return Table(source.name, header, _rows(records, len(header)))


def _find_header(source: Source, head: list[str], layout: Layout) -> tuple[str, int]:
    """The delimiter, and how many lines come before the header."""
    delimiters = layout.delimiter or _DELIMITERS + _UNDIVIDED
    splits = {delimiter: _split(head, delimiter) for delimiter in delimiters}
    headers = {}
    for delimiter, rows in splits.items():
        if (i := layout.header(list(rows.values()))) is not None:
            headers[delimiter] = list(rows.items())[i]
    widths = {delimiter: usual_width(rows.values()) for delimiter, rows in splits.items()}
    widest = max(widths, key=widths.__getitem__)
    if not headers:
        raise layout.missing(source, splits[widest].values())
    # Far below a header of one column, a mention with a comma can look like a wider header.
    first = min(skip for skip, _ in headers.values())
    wide = [d for d, (skip, cells) in headers.items() if cells[1:] and skip <= first + TITLE]
    if not wide:
        return layout.delimiter or _UNDIVIDED, first
    delimiter, *rivals = [d for d in wide if widths[d] > 1] or wide
    if rivals:
        either = " or ".join(map(repr, [delimiter, *rivals]))
        raise UnclearError(f"{source}: its columns could be split at {either}", "delimiter")
    return delimiter, headers[delimiter][0]


def _split(head: list[str], delimiter: str) -> dict[int, list[str]]:
    """The first rows, each by the number of lines before it."""
    rows, skip = {}, 0
    reader = csv.reader((line[:100_000] for line in head), delimiter=delimiter)
    for cells in reader:
        rows[skip], skip = cells, reader.line_num
    return rows


def _records(
    source: Source, lines: Iterable[str], delimiter: str, skip: int
) -> Iterator[tuple[int, list[str]]]:
    """Numbered records. Only a line that holds a quote needs the csv module."""
    number, rest = skip, iter(lines)
    for line in rest:
        number += 1
        if '"' not in line:
            yield number, line.rstrip("\r\n").split(delimiter)
            continue
        reader = csv.reader(chain([line], rest), delimiter=delimiter, strict=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > 1:
                raise NosolinkError(
                    f"{source}, line {number}: a quote opens a cell and does not close it"
                ) from error
            cells = line.rstrip("\r\n").split(delimiter)  # typed quotes, as in: "dry" eye
        yield number, cells
        number += reader.line_num - 1


def _rows(records: Iterator[tuple[int, list[str]]], width: int) -> Iterator[Row]:
    for number, cells in records:
        # In a single column, an empty row is a blank cell.
        if width > 1 and not "".join(cells).strip():
            continue
        if len(cells) == width:
            yield Row(number, cells)
        elif extent(cells[width:]):
            yield Row(number, cells[:width], f"more cells than columns; the rest: {cells[width:]}")
        else:
            yield Row(number, cells[:width] + [""] * (width - len(cells)))
