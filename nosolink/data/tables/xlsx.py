"""Reading a sheet of an Excel workbook as a table."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.cells import cell_text
from nosolink.data.tables.table import HEAD, Layout, Row, Table, extent
from nosolink.errors import NosolinkError

_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # how a workbook holds a control character


def read_xlsx(source: Source, layout: Layout) -> Table:
    """Read the one sheet that has the header. A row's `original` is its (value, format) pairs."""
    source.keep()
    book = _open(source, results=False)
    titles = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if layout.sheet is not None:
        asked = layout.sheet.strip().casefold()
        titles = [s.title for s in book.worksheets if s.title.strip().casefold() == asked]
        if not titles:
            raise NosolinkError(f"{source}: no sheet {layout.sheet!r} among {book.sheetnames}")
    rests = {title: _sheet_rows(source, book, title) for title in titles}
    heads = {title: list(islice(rest, HEAD)) for title, rest in rests.items()}
    places = {title: layout.header([row.cells for row in head]) for title, head in heads.items()}
    fitting = {title: place for title, place in places.items() if place is not None}
    if not fitting:
        raise layout.missing(source, (row.cells for head in heads.values() for row in head))
    if len(fitting) > 1:
        raise UnclearError(f"{source}: the sheets {list(fitting)} each hold a table", "sheet")
    [(title, place)] = fitting.items()
    header, *below = heads[title][place:]
    # A column may have cells and no heading.
    width = max(len(row.cells) for row in (header, *below))
    names = [cell_text(cell) for cell in _padded(header.cells, width)]
    return Table(source.name, names, _rows(chain(below, rests[title]), width), "row", sheet=title)


def _rows(rows: Iterator[Row], width: int) -> Iterator[Row]:
    for number, cells, _, original in rows:
        rest = cells[width:]
        fault = f"more cells than columns; the rest: {cell_text(rest)}" if rest else ""
        yield Row(number, _padded(cells, width), fault, original[:width])


def _padded(cells: list[Any], width: int) -> list[Any]:
    return cells[:width] + [None] * (width - len(cells))


def _sheet_rows(source: Source, book: Any, title: str) -> Iterator[Row]:
    """The rows that hold anything. A formula gives its saved result, or failing that its text."""
    results = None  # openpyxl gives formulas or their results, so those take a second reading
    with _complaints(source):
        for number, cells in enumerate(_cells(book[title]), 1):
            values = [cell.value for cell in cells]
            if any(cell.data_type == "f" for cell in cells):
                results = results or enumerate(_cells(_open(source, results=True)[title]), 1)
                saved = next(row for i, row in results if i == number)
                values = list(map(_result, values, saved, strict=False))
            while values and values[-1] is None:
                values.pop()
            if extent(values):
                pairs = [
                    (_unescaped(v), c.number_format) for v, c in zip(values, cells, strict=False)
                ]
                yield Row(number, [_shown(*pair) for pair in pairs], original=pairs)


def _result(formula: Any, saved: Any) -> Any:
    unknown = saved.value is None and saved.data_type != "str"  # "str" marks an empty result
    return getattr(formula, "text", formula) if unknown else saved.value


def _unescaped(value: Any) -> Any:
    return _ESCAPE.sub(lambda m: chr(int(m[1], 16)), value) if isinstance(value, str) else value


def _shown(value: Any, format_: str | None) -> Any:
    """Keep the leading zeros that a format such as 00000 gives a number."""
    padded = type(value) is int and format_ and len(format_) > 1 and not format_.strip("0")
    return str(value).zfill(len(format_ or "")) if padded else value


def _cells(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state a size that would cut rows off
    return sheet.iter_rows()


def _open(source: Source, *, results: bool) -> Any:
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # about features that are not read
    with _complaints(source), source.binary() as file:
        return load_workbook(file, read_only=True, data_only=results, keep_links=False)


@contextmanager
def _complaints(source: Source) -> Iterator[None]:
    try:
        yield
    except NosolinkError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        reason = str(error).partition("\n")[0]
        raise NosolinkError(f"{source}: not readable as XLSX ({reason})") from error
