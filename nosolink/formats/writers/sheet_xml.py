"""Copying the XML of a worksheet as a stream, with cells added to its rows.

The sheet has been parsed once, so it is well formed. Here patterns pick out its rows, since
parsing each cell again would take most of the time.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from io import TextIOWrapper
from typing import IO, NamedTuple

from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from nosolink.formats.writers.sheet_cells import ROW, cells_xml
from nosolink.formats.writers.sheet_tables import reaching

_X = r"(?:[\w.-]++:)?+"  # a tag's prefix
_ATTRIBUTES = r"""(?:\s++[^\s=<>/]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+\s*+"""
_LITERAL = r"<!--.*?-->|<!\[CDATA\[.*?\]\]>"


def _element(tag: str) -> str:
    """A pattern of a whole element, with groups for its prefix, attributes and content."""
    content = rf"(?:[^<]++|<(?!!|/{_X}{tag}\s*+>)|{_LITERAL})*+"
    return rf"<({_X}){tag}({_ATTRIBUTES})(?:/>|>({content})</{_X}{tag}\s*+>)"


_OTHER_TAG = rf"""<(?!!-|!\[|{_X}row[\s/>])(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>"""
_PIECE = re.compile(rf"{_element('row')}|{_LITERAL}|[^<]++|{_OTHER_TAG}", re.DOTALL)
_CELL = re.compile(_element("c"), re.DOTALL)
_PLAIN_CELL = re.compile(r'<c r="([A-Z]+)\d+"[^<>]*(?:/>|>[^\]]*</c>)')
_TAG = re.compile(rf"<({_X})(\w+)({_ATTRIBUTES})(/?>)")
_FILLED = re.compile(rf"<{_X}(?:v|f|is)\b")


class _Row(NamedTuple):
    number: int
    prefix: str
    attributes: str
    content: str

    def cells(self) -> Iterator[tuple[int, re.Match[str]]]:
        """Each cell with its column, which may go unstated to mean the next."""
        column = 0
        for cell in _CELL.finditer(self.content):
            letters = _value(cell[2], "r").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            yield column, cell

    def ends_before(self, column: int) -> bool:
        """A quick way to be sure of it, for a row that is written as Excel writes one."""
        last = _PLAIN_CELL.fullmatch(self.content, max(self.content.rfind("<c"), 0))
        return bool(last and column_index_from_string(last[1]) < column)


def _pieces(xml: IO[bytes]) -> Iterator[_Row | str]:
    """The rows, and each tag or text around them."""
    reader, text, number = TextIOWrapper(xml, "utf-8", newline=""), "", 0
    while more := reader.read(2**16 + len(text)):
        text, done = text + more, 0
        while piece := _PIECE.match(text, done):
            done = piece.end()
            if piece[1] is None:
                yield piece[0]
            else:
                number = int(float(_value(piece[2], "r") or number + 1))
                yield _Row(number, piece[1], piece[2], piece[3] or "")
        text = text[done:]
    if text:
        raise ValueError("a sheet's XML is of an unknown kind")


def last_column(xml: IO[bytes], from_row: int, last: int) -> int:
    """The last column with a value, a formula or a merged cell, in a row or any below it.

    It is at least `last`.
    """
    for piece in _pieces(xml):
        if isinstance(piece, _Row):
            if piece.number >= from_row and not piece.ends_before(last + 1):
                last = max([last, *(n for n, cell in piece.cells() if _FILLED.search(cell[0]))])
        elif (tag := _TAG.match(piece)) and tag[2] == "mergeCell":
            _, _, right, bottom = range_boundaries(_value(tag[3], "ref"))
            last = max(last, right or 0) if (bottom or 0) >= from_row else last
    return last


class SheetCopier:
    """Gives the numbered `rows`, which come in order, the cells that their JSON lists."""

    def __init__(self, added: range, rows: Iterator[tuple[int, str]], header_row: int) -> None:
        self._added, self._rows, self._header_row = added, rows, header_row
        self._cells = lru_cache(2**14)(self._cells_xml)

    def copy(self, xml: IO[bytes]) -> Iterator[str]:
        number, values = next(self._rows, (0, ""))
        for piece in _pieces(xml):
            if not isinstance(piece, _Row):
                yield self._adjusted(tag) if (tag := _TAG.match(piece)) else piece
                continue
            at, x, attributes, content = piece
            if at == number:
                # The spans of a row's columns are only a hint.
                attributes, content = _with(attributes, spans=None), self._extended(piece, values)
                number, values = next(self._rows, (0, ""))
            yield f"<{x}row{attributes}>{content}</{x}row>"

    def _cells_xml(self, values: str, prefix: str, style: str) -> str:
        return cells_xml(json.loads(values), self._added.start, prefix, style and f' s="{style}"')

    def _extended(self, row: _Row, values: str) -> str:
        """A row's content. In the added columns it can have only empty cells, which give way."""
        is_header, number = row.number == self._header_row, str(row.number)
        if not is_header and row.ends_before(self._added.start):
            return row.content + self._cells(values, row.prefix, "").replace(ROW, number)
        left, right, style, end = [], [], "", 0
        for column, cell in row.cells():
            attributes, end = _with(cell[2], r=f"{get_column_letter(column)}{number}"), cell.end()
            placed = f"<{cell[1]}c{attributes}>{cell[3] or ''}</{cell[1]}c>"
            if column < self._added.start:
                left.append(placed)
                style = _value(cell[2], "s") if is_header else ""
            elif column >= self._added.stop:
                right.append(placed)
        added = self._cells(values, row.prefix, style).replace(ROW, number)
        return "".join([*left, added, *right, row.content[end:]])

    def _adjusted(self, tag: re.Match[str]) -> str:
        """A tag outside the rows, brought up to date."""
        x, name, attributes, end = tag.groups()
        if name == "col" and _value(attributes, "hidden") in ("1", "true"):
            *others, last = (f"<{x}col{run}" for run in self._columns(attributes))
            return "".join(f"{run}/>" for run in others) + last + end
        if name in ("dimension", "autoFilter") and (area := _value(attributes, "ref")):
            # A filter that left the results out would sort their rows away from them.
            covers = name == "dimension" or range_boundaries(area)[1] == self._header_row
            attributes = _with(attributes, ref=reaching(area, self._added[-1]) if covers else area)
        return f"<{x}{name}{attributes}{end}"

    def _columns(self, attributes: str) -> Iterator[str]:
        """A hidden run of columns, split so that the added ones are not hidden."""
        first, last = int(_value(attributes, "min")), int(_value(attributes, "max"))
        added = self._added
        for low, high, settings in [
            (first, min(last, added.start - 1), attributes),
            (max(first, added.start), min(last, added[-1]), ' width="12"'),
            (max(first, added.stop), last, attributes),
        ]:
            if low <= high:
                yield _with(settings, min=str(low), max=str(high))


@cache
def _attribute(name: str) -> re.Pattern[str]:
    return re.compile(rf"""\s{name}\s*=\s*["']([^"']*)["']""")


def _value(attributes: str, name: str) -> str:
    return found[1] if (found := _attribute(name).search(attributes)) else ""


def _with(attributes: str, **values: str | None) -> str:
    """Attributes with others in place of those of the same names. None leaves one out."""
    for name, value in values.items():
        attributes = (f' {name}="{value}"' if value else "") + _attribute(name).sub("", attributes)
    return attributes
