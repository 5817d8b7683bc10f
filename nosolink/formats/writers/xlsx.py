"""Results as a new Excel workbook of one sheet."""

from contextlib import suppress
from shutil import copyfileobj
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.utils import get_column_letter
from openpyxl.xml import constants as names

from nosolink.data.tables import Row, cell_text
from nosolink.data.tables.sheets import COLUMN_LIMIT, ROW_LIMIT
from nosolink.errors import NosolinkError
from nosolink.formats.writers.base import Batch, TableWriter
from nosolink.formats.writers.sheet_cells import CELL_LIMIT, FORMATS, ROW, cells_xml
from nosolink.search import Annotation, Link

_CUT = f"a cell was cut to Excel's limit of {CELL_LIMIT:,} characters"
_PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SHEET = "xl/worksheets/sheet1.xml"


def _listing(**targets: str) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{names.REL_NS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{names.PKG_REL_NS}">{entries}</Relationships>'


_FORMAT_IDS = dict(enumerate(FORMATS.values(), 164))  # lower ids are Excel's own
_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{names.CONTYPES_NS}"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{names.XLSX}"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{names.STYLES_TYPE}"/>'
        f'<Override PartName="/{_SHEET}" ContentType="{names.WORKSHEET_TYPE}"/></Types>'
    ),
    "_rels/.rels": _listing(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _listing(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
    "xl/workbook.xml": (
        f'<workbook xmlns="{names.SHEET_MAIN_NS}" xmlns:r="{names.REL_NS}">'
        "<bookViews><workbookView/></bookViews>"
        '<sheets><sheet name="Links" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/styles.xml": (
        f'<styleSheet xmlns="{names.SHEET_MAIN_NS}"><numFmts>'
        + "".join(f'<numFmt numFmtId="{n}" formatCode="{f}"/>' for n, f in _FORMAT_IDS.items())
        + '</numFmts><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts><fills>'
        '<fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
        "<cellStyleXfs><xf/></cellStyleXfs><cellXfs>"
        + "".join(f'<xf numFmtId="{n}" xfId="0" applyNumberFormat="1"/>' for n in (0, *_FORMAT_IDS))
        + '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    ),
}
_OPENING = (
    f'{_PROLOG}<worksheet xmlns="{names.SHEET_MAIN_NS}"><dimension ref="A1:{{}}"/><sheetViews>'
    '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" '
    'state="frozen"/></sheetView></sheetViews><sheetData>'
)

Rendered = tuple[str, Link | Annotation, str]  # the added cells, and what they were made of


class XlsxWriter(TableWriter):
    def start(self) -> None:
        header = self.mentions.table.header + self.added_columns
        if len(header) > COLUMN_LIMIT:
            raise NosolinkError(
                f"an Excel sheet ends at {COLUMN_LIMIT:,} columns; write CSV or Parquet"
            )
        # Rows wait here, as the sheet opens with its size.
        self._rows, self._count, self._width = TemporaryFile(), 0, len(header)  # noqa: SIM115
        self._append([cells_xml(header)])

    def render(self, link: Link | Annotation, fault: str) -> Rendered:
        first = len(self.mentions.table.header) + 1
        return cells_xml(self.added_cells(link, fault), first), link, fault

    def write(self, batch: Batch) -> None:
        if self._count + len(batch.rows) > ROW_LIMIT:
            raise NosolinkError(f"an Excel sheet ends at {ROW_LIMIT:,} rows; write CSV or Parquet")
        self._append(list(map(self._cells, batch.rows, batch.results, strict=True)))

    def _cells(self, row: Row, rendered: Rendered) -> str:
        own, (added, link, fault) = cells_xml(row.cells), rendered
        if len(own) > CELL_LIMIT and any(len(cell_text(cell)) > CELL_LIMIT for cell in row.cells):
            added, *_ = self.render(link, f"{fault}; {_CUT}" if fault else _CUT)
        return own + added

    def _append(self, rows: list[str]) -> None:
        for number, cells in enumerate(rows, self._count + 1):
            self._rows.write(f'<row r="{ROW}">{cells}</row>'.replace(ROW, str(number)).encode())
        self._count += len(rows)

    def finish(self) -> None:
        with self._rows, ZipFile(self.file, "w") as archive:
            for name, xml in _PARTS.items():
                archive.writestr(entry(ZipInfo(name)), _PROLOG + xml)
            with archive.open(entry(ZipInfo(_SHEET), self._rows.tell()), "w") as sheet:
                corner = f"{get_column_letter(self._width)}{self._count}"
                sheet.write(_OPENING.format(corner).encode())
                self._rows.seek(0)
                copyfileobj(self._rows, sheet)
                sheet.write(b"</sheetData></worksheet>")

    def abandon(self) -> None:
        with suppress(OSError):
            self._rows.close()


def entry(like: ZipInfo, more: int = 0) -> ZipInfo:
    """A file of an archive that is being written. Its size only decides whether ZIP64 is needed."""
    new = ZipInfo(like.filename, like.date_time)
    new.compress_type, new.compress_level, new.file_size = ZIP_DEFLATED, 3, like.file_size + more
    return new
