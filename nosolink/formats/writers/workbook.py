"""Results added to the workbook that they came from.

The archive is copied and only the table's sheet is changed. Loading and saving the workbook would
drop whatever the library does not model, such as the results of formulas.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import batched
from shutil import copyfileobj
from tempfile import TemporaryFile
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, ZipInfo
from zlib import error as ZlibError

from nosolink.data.tables.sheets import COLUMN_LIMIT
from nosolink.data.tables.table import Sheet
from nosolink.errors import NosolinkError
from nosolink.formats.writers.base import Batch, TableWriter
from nosolink.formats.writers.sheet_tables import table_parts, widened
from nosolink.formats.writers.sheet_xml import SheetCopier, last_column
from nosolink.formats.writers.xlsx import entry
from nosolink.search import Annotation, Link

_LISTINGS = ("[Content_Types].xml", "xl/_rels/workbook.xml.rels")
_PLAIN = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_WITH_MACROS = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_MACRO_ENTRY = re.compile(rb"<(?:Default|Override|Relationship)\b(?=[^<>]*vbaProject)[^<>]*/>")


class WorkbookWriter(TableWriter):
    """Writes .xlsx, which Excel opens only if it holds no macros."""

    def start(self) -> None:
        # Results wait here, as the first free column is known only once the sheet is read.
        self._results = TemporaryFile("w+", encoding="ascii")  # noqa: SIM115

    def render(self, link: Link | Annotation, fault: str) -> str:
        return json.dumps(self.added_cells(link, fault))

    def write(self, batch: Batch) -> None:
        pairs = zip(batch.rows, batch.results, strict=True)
        self._results.writelines(f"{row.number} {result}\n" for row, result in pairs)

    def finish(self) -> None:
        sheet = self.mentions.table.sheet
        assert sheet
        try:
            with (
                self._results,
                sheet.source.binary() as file,
                ZipFile(file) as old,
                ZipFile(self.file, "w") as new,
            ):
                self._copy(old, new, sheet)
        except NosolinkError:
            raise
        except (BadZipFile, ExpatError, ValueError, ZlibError) as error:
            raise NosolinkError(f"{sheet.source}: not readable as XLSX ({error})") from error

    def abandon(self) -> None:
        with suppress(OSError):
            self._results.close()

    def _copy(self, old: ZipFile, new: ZipFile, sheet: Sheet) -> None:
        added, tables = self._free_columns(old, sheet), table_parts(old, sheet.part)
        for part in filter(self._keeps, old.infolist()):
            more = 8 * self._results.tell() if part.filename == sheet.part else 0
            with old.open(part) as reading, new.open(entry(part, more), "w") as writing:
                if part.filename == sheet.part:
                    copier = SheetCopier(added, self._rows(sheet), sheet.header_row)
                    for pieces in batched(copier.copy(reading), 64, strict=False):
                        writing.write("".join(pieces).encode())
                elif part.filename in tables:
                    xml = reading.read()
                    writing.write(widened(xml, sheet.header_row, added, self.added_columns))
                elif part.filename in _LISTINGS:
                    writing.write(self._listing(reading.read()))
                else:
                    copyfileobj(reading, writing)

    def _free_columns(self, archive: ZipFile, sheet: Sheet) -> range:
        with archive.open(sheet.part) as xml:
            last = last_column(xml, sheet.header_row, len(self.mentions.table.header))
        if last + len(self.added_columns) > COLUMN_LIMIT:
            raise NosolinkError(f"{sheet.source}: no room for more columns; write CSV")
        return range(last + 1, last + 1 + len(self.added_columns))

    def _rows(self, sheet: Sheet) -> Iterator[tuple[int, str]]:
        if sheet.header_row:
            yield sheet.header_row, json.dumps(self.added_columns)
        self._results.seek(0)
        for line in self._results:
            number, _, values = line.partition(" ")
            yield int(number), values

    def _keeps(self, part: ZipInfo) -> bool:
        return "vbaProject" not in part.filename

    def _listing(self, xml: bytes) -> bytes:
        """A list of the archive's parts, as this kind of workbook has it."""
        return _MACRO_ENTRY.sub(b"", xml).replace(_WITH_MACROS, _PLAIN)


class MacroWorkbookWriter(WorkbookWriter):
    """Writes .xlsm."""

    def _keeps(self, part: ZipInfo) -> bool:
        return True

    def _listing(self, xml: bytes) -> bytes:
        return xml.replace(_PLAIN, _WITH_MACROS)
