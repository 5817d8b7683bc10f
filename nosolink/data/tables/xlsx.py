"""Reading a sheet of an Excel workbook as a table."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from nosolink.data.source import Source, UnclearError
from nosolink.data.tables.cells import cell_text
from nosolink.data.tables.number_formats import shown_number
from nosolink.data.tables.table import Head, Layout, Row, Sheet, Table, extent, stand_in_header
from nosolink.errors import NosolinkError

_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")  # how a workbook holds a control character


def read_xlsx(source: Source, layout: Layout) -> Table:
    """Read the one sheet that has the header."""
    source.keep()
    book = _open(source, results=False)
    titles = _visible(book)
    if layout.sheet is not None:
        asked = layout.sheet.strip().casefold()
        titles = [s.title for s in book.worksheets if s.title.strip().casefold() == asked]
        if not titles:
            raise NosolinkError(f"{source}: no sheet {layout.sheet!r} among {book.sheetnames}")
    rests = {title: _sheet_rows(source, book, title, layout.codes) for title in titles}
    heads = {title: dict(islice(rest, layout.reach)) for title, rest in rests.items()}
    if layout.header_row == 0:
        heads = {t: {0: stand_in_header(_width(head))} | head for t, head in heads.items() if head}
    title, number = _find_header(source, heads, layout)
    head = {n: cells for n, cells in heads[title].items() if n >= number}
    width = _width(head)  # a column may have cells and no heading
    names = [cell_text(cell) for cell in _padded(head.pop(number), width)]
    rows = _rows(chain(head.items(), rests[title]), width)
    sheet = Sheet(source, book[title]._worksheet_path, number)
    return Table(source.name, names, rows, "row", sheet=sheet)


def sheet_titles(source: Source) -> list[str]:
    return _visible(_open(source, results=False))


def _visible(book: Any) -> list[str]:
    return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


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


def _rows(rows: Iterator[tuple[int, list[Any]]], width: int) -> Iterator[Row]:
    for number, cells in rows:
        rest = cells[width:]
        fault = f"more cells than columns; the rest: {cell_text(rest)}" if rest else ""
        yield Row(number, _padded(cells, width), fault)


def _padded(cells: list[Any], width: int) -> list[Any]:
    return cells[:width] + [None] * (width - len(cells))


def _sheet_rows(
    source: Source, book: Any, title: str, codes: bool
) -> Iterator[tuple[int, list[Any]]]:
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
                pairs = zip(values, cells, strict=False)
                yield number, [_shown(v, cell.number_format or "", codes) for v, cell in pairs]


def _result(formula: Any, saved: Any) -> Any:
    unknown = saved.value is None and saved.data_type != "str"  # "str" marks an empty result
    return getattr(formula, "text", formula) if unknown else saved.value


def _shown(value: Any, format_: str, codes: bool) -> Any:
    """A cell's value. A number is text among codes, or if a format such as 00000 pads it."""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    padded = type(value) is int and len(format_) > 1 and not format_.strip("0")
    is_code = codes and type(value) in (int, float)
    return shown_number(value, format_) if padded or is_code else value


def _cells(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state a size that would cut rows off
    return sheet.iter_rows()


def _open(source: Source, *, results: bool) -> Any:
    from openpyxl import load_workbook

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
