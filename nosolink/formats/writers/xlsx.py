"""Results as a new Excel workbook of one sheet, in which text is never a formula."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from math import isfinite
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from nosolink.data.tables import cell_text
from nosolink.errors import NosolinkError
from nosolink.formats.writers.base import Batch, TableWriter
from nosolink.search import Annotation, Link

ROW_LIMIT = 1_048_576  # Excel's
CELL_LIMIT = 32_767
_CUT = f"a cell was cut to Excel's limit of {CELL_LIMIT:,} characters"
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class XlsxWriter(TableWriter):
    def start(self) -> None:
        self._book = Workbook(write_only=True)
        self._sheet = self._book.create_sheet("Links")
        self._sheet.freeze_panes = "A2"
        self._sheet.append(list(map(self._cell, self.mentions.table.header + self.added_columns)))
        self._count = 1

    def render(self, link: Link | Annotation, fault: str) -> tuple[Link | Annotation, str]:
        return link, fault

    def write(self, batch: Batch) -> None:
        self._count += len(batch.rows)
        if self._count > ROW_LIMIT:
            raise NosolinkError(f"an Excel sheet ends at {ROW_LIMIT:,} rows; write CSV or Parquet")
        for row, (link, fault) in zip(batch.rows, batch.results, strict=True):
            cells = list(map(self._cell, row.cells))
            if any(len(cell_text(cell)) > CELL_LIMIT for cell in row.cells):
                fault = f"{fault}; {_CUT}" if fault else _CUT
            with _as_os_error():
                self._sheet.append([*cells, *map(self._cell, self.added_cells(link, fault))])

    def _cell(self, value: Any) -> Any:
        if value is None or value == "":
            return None
        if _is_native(value):
            return value
        text = writable(cell_text(value))
        if text[0] not in "=#":
            return text  # openpyxl guesses right, and a bare value is faster
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"
        return cell

    def finish(self) -> None:
        # `Workbook.save` would leave the archive open if the disk filled.
        with _as_os_error(), ZipFile(self.file, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(self._book, archive).write_data()

    def abandon(self) -> None:
        with suppress(Exception):  # whatever stopped the writing is what the user needs to hear
            self._sheet.close()


def writable(text: str) -> str:
    """Text with a workbook's escapes for the characters that XML cannot hold."""
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


@contextmanager
def _as_os_error() -> Iterator[None]:
    """openpyxl writes through lxml where it can, and lxml has its own error for a full disk."""
    try:
        yield
    except Exception as error:
        if type(error).__name__ == "SerialisationError":
            raise OSError(f"no room in the temporary folder ({error})") from error
        raise


def _is_native(value: Any) -> bool:
    """Whether a workbook can hold a value. Its numbers have 15 digits, its times no zone."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, float):
        return isfinite(value)
    return isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None)
