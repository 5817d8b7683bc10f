"""Reading the other kinds of workbook: .xls, .xlsb and .ods. Their number formats are not read."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from nosolink.data.source import Source
from nosolink.data.tables.sheets import Numbered, complaints, find_table
from nosolink.data.tables.table import Layout, Row, Table

_KIND = "a workbook"


def sheet_titles(source: Source) -> list[str]:
    return [title for title, visible in _open(source)[1].items() if visible]


def _open(source: Source) -> tuple[CalamineWorkbook, dict[str, bool]]:
    """The workbook, and whether each sheet is visible."""
    source.keep()
    with complaints(source, _KIND), source.binary() as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return book, {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def read_spreadsheet(source: Source, layout: Layout) -> Table:
    book, visible = _open(source)

    def read(title: str) -> Numbered:
        with complaints(source, _KIND):
            sheet: Any = book.get_sheet_by_name(title, load_merged_cells=False)
            for number, cells in enumerate(sheet.iter_rows(preserve_errors=True), 1):
                yield number, list(map(_value, cells))

    table = find_table(source, layout, visible, read).table
    return replace(table, rows=_text_codes(table, layout)) if layout.codes else table


def _value(cell: Any) -> Any:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return None if cell == "" else cell


def _text_codes(table: Table, layout: Layout) -> Iterator[Row]:
    """A number among the ids is a fault, since the sheet may show 250 as 00250 or 250.00."""
    column = table.column(*layout.wanted[0])
    for row in table.rows:
        if type(code := row.cells[column]) in (int, float):
            why = "whose zeros only XLSX tells; save the workbook as .xlsx, or the sheet as CSV"
            yield row._replace(fault=f"{table.header[column]} {code} is a number, {why}")
        else:
            yield row
