"""Reading a sheet of an Excel workbook as a table.

openpyxl's own reader is several times slower, and gives a formula or its result but not both.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from nosolink.data.source import Source
from nosolink.data.tables.number_formats import shown_number
from nosolink.data.tables.sheets import COLUMN_LIMIT, Numbered, find_table
from nosolink.data.tables.table import Layout, Sheet, Table
from nosolink.data.xml_files import elements
from nosolink.errors import NosolinkError, first_line

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # how a workbook holds a control character


def read_xlsx(source: Source, layout: Layout) -> Table:
    """Read the one sheet that has the header."""
    book = _Book(source, layout.codes)
    table, title, header_row = find_table(source, layout, book.visible, book.rows)
    return replace(table, sheet=Sheet(source, book.parts[title], header_row))


def sheet_titles(source: Source) -> list[str]:
    return [title for title, visible in _Book(source).visible.items() if visible]


class _Book:
    """An open workbook. In one of `codes`, every number is the text that its format shows."""

    def __init__(self, source: Source, codes: bool = False) -> None:
        source.keep()
        self._source, self._codes = source, codes
        with _complaints(source), source.binary() as file:
            self._archive = ZipFile(file)
            main = self._related("_rels/.rels", "officeDocument").popitem()[1]
            related = partial(self._related, get_rels_path(main))
            book, sheets = fromstring(self._archive.read(main)), related("worksheet")
            self.parts, self.visible = dict[str, str](), dict[str, bool]()
            for sheet in book.iterfind("{*}sheets/*"):
                id_ = next(value for key, value in sheet.items() if key.endswith("}id"))
                if id_ in sheets:  # and not a chart
                    self.parts[sheet.attrib["name"]] = sheets[id_]
                    self.visible[sheet.attrib["name"]] = sheet.get("state", "visible") == "visible"
            mac = any(p.get("date1904") in ("1", "true") for p in book.iterfind("{*}workbookPr"))
            self._epoch = MAC_EPOCH if mac else WINDOWS_EPOCH
            self._space = book.tag.removesuffix("workbook")
            strings = (self._elements(part, "{*}sst") for part in related("sharedStrings").values())
            self._strings = [self._text(string) for some in strings for string in some]
            self._formats = [f for part in related("styles").values() for f in self._styles(part)]
        self._number_reader = cache(self._reader_of_style)

    def rows(self, title: str) -> Numbered:
        number = 0
        with _complaints(self._source):
            for row in self._elements(self.parts[title], "*/{*}sheetData"):
                number = int(float(row.get("r") or number + 1))
                yield number, self._cells(row)

    def _related(self, listing: str, kind: str) -> dict[str, str]:
        """The archive's files of one kind that a listing names, by their ids."""
        found, held = get_dependents(self._archive, listing), self._archive.namelist()
        return {r.id: r.target for r in found if r.Type.endswith(f"/{kind}") and r.target in held}

    def _elements(self, part: str, path: str) -> Iterator[Element]:
        with self._archive.open(part) as xml:
            yield from elements(self._source, xml, path)

    def _styles(self, part: str) -> list[str]:
        """The number format of each style."""
        styles = fromstring(self._archive.read(part))
        own = styles.iterfind("{*}numFmts/*")
        formats = BUILTIN_FORMATS | {int(f.attrib["numFmtId"]): f.get("formatCode") for f in own}
        used = styles.iterfind("{*}cellXfs/*")
        return [formats.get(int(style.get("numFmtId", 0))) or "" for style in used]

    def _cells(self, row: Element) -> list[Any]:
        cells: list[Any] = []
        for cell in row:
            if place := cell.get("r"):
                column = _column(place.rstrip("0123456789"))
                if column != len(cells):
                    cells += [None] * (column + 1 - len(cells))
                    cells[column] = self._value(cell)
                    continue
            cells.append(self._value(cell))
        return cells

    def _value(self, cell: Element) -> Any:
        """A formula gives its saved result, or failing that its text."""
        kind, text = cell.get("t", "n"), cell.findtext(f"{self._space}v")
        if not text:
            if (inline := cell.find(f"{self._space}is")) is not None:
                return self._text(inline)
            formula = cell.findtext(f"{self._space}f")
            return None if formula is None or kind == "str" else f"={formula}"  # an empty result
        match kind:
            case "s":
                return self._strings[int(text)]
            case "n":
                number = int(text) if text.lstrip("-").isdecimal() else float(text)
                return self._number_reader(cell.get("s"))(number)
            case "b":
                return text in ("1", "true")
            case "d":
                return from_ISO8601(text)
        return _unescaped(text)

    def _text(self, string: Element) -> str:
        """The text of all its runs, without the phonetic guide that Japanese may have."""
        if (text := string.findtext(f"{self._space}t")) is None:
            text = "".join(run.text or "" for run in string.iterfind("{*}r/{*}t"))
        return _unescaped(text)

    def _reader_of_style(self, style: str | None) -> Callable[[float], Any]:
        """A number is text among codes, or if a format such as 00000 pads it."""
        format_ = "".join(self._formats[int(style or 0) :][:1])
        if is_date_format(format_):
            return partial(_moment, epoch=self._epoch, timedelta=is_timedelta_format(format_))
        if self._codes:
            return partial(shown_number, format_=format_)
        if len(format_) > 1 and not format_.strip("0"):
            return lambda number: shown_number(number, format_) if type(number) is int else number
        return lambda number: number


@contextmanager
def _complaints(source: Source) -> Iterator[None]:
    try:
        yield
    except NosolinkError:
        raise
    except Exception as error:  # whatever the parsers of zip, XML, numbers and dates raise
        raise NosolinkError(f"{source}: not readable as XLSX ({first_line(error)})") from error


@cache
def _column(letters: str) -> int:
    """A column's place, from 0."""
    if len(letters) > 3 or (len(letters) == 3 and letters > "XFD"):
        raise ValueError(f"it is over Excel's limit of {COLUMN_LIMIT:,} columns")
    return int(column_index_from_string(letters)) - 1


def _moment(number: float, **options: Any) -> Any:
    try:
        return from_excel(number, **options)
    except OverflowError, ValueError:  # a number in a column of dates
        return number


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
