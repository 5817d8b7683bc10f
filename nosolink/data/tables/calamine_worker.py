"""The program that reads a workbook for `spreadsheets.py`. It imports nothing of nosolink.

calamine gives a sheet a cell for every place between its corners, and aborts its process if that
fails. So it gets a process of its own. The workbook comes on standard input, the most memory to use
as the argument, and a pickle goes out: the sheets, or why they cannot be read.
"""

import pickle
import sys
from io import BytesIO
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)


def _sheets(book: CalamineWorkbook) -> dict[str, tuple[bool, list[tuple[int, list[Any]]]]]:
    """By its title, whether each sheet is visible, and its numbered rows."""
    return {
        sheet.name: (sheet.visible == SheetVisibleEnum.Visible, _rows(book, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def _rows(book: CalamineWorkbook, title: str) -> list[tuple[int, list[Any]]]:
    sheet: Any = book.get_sheet_by_name(title, load_merged_cells=False)
    rows = enumerate(sheet.iter_rows(preserve_errors=True), 1)
    return [(n, list(map(_value, cells))) for n, cells in rows if cells.count("") < len(cells)]


def _value(cell: Any) -> Any:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return None if cell == "" else cell


def main() -> None:
    if sys.platform == "linux":  # no other system enforces the limit
        import resource

        limits = int(sys.argv[1]), *resource.getrlimit(resource.RLIMIT_AS)
        most = min(limit for limit in limits if limit != resource.RLIM_INFINITY)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort leaves no file behind
    reply: object
    try:
        reply = _sheets(CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read())))
    except CalamineError as error:
        reply = str(error).partition("\n")[0]
    pickle.dump(reply, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    main()
