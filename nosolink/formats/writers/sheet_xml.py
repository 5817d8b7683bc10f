"""Copying the XML of a worksheet as a stream, with cells added to its rows."""

from collections.abc import Iterator
from typing import IO, Any
from xml.parsers.expat import ParserCreate
from xml.sax.saxutils import escape, quoteattr

from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from nosolink.formats.writers.sheet_tables import reaching
from nosolink.formats.writers.xlsx import CELL_LIMIT, writable

Attributes = dict[str, str]


def last_column(xml: IO[bytes], from_row: int) -> int:
    """The last column with a value, a formula or a merged cell, in a row or any below it."""
    cursor, last = _Cursor(), 0

    def start(name: str, attributes: Attributes) -> None:
        nonlocal last
        tag = cursor.enter(name, attributes)
        if tag in ("v", "f", "is") and cursor.in_cells and cursor.row >= from_row:
            last = max(last, cursor.column)
        elif tag == "mergeCell":
            _, _, right, bottom = range_boundaries(attributes["ref"])
            last = max(last, right or 0) if (bottom or 0) >= from_row else last

    parser = ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, cursor.leave
    parser.ParseFile(xml)
    return last


class _Cursor:
    """The row and column that a parser has reached. Either may go unstated, to mean the next."""

    row = column = 0
    in_cells = False

    def enter(self, name: str, attributes: Attributes) -> str:
        tag, place = name.rpartition(":")[2], attributes.get("r")
        self.in_cells |= tag == "sheetData"
        if self.in_cells and tag == "row":
            self.row, self.column = int(float(place)) if place else self.row + 1, 0
        elif self.in_cells and tag == "c":
            letters = (place or "").rstrip("0123456789")
            self.column = column_index_from_string(letters) if letters else self.column + 1
        return tag

    def leave(self, name: str) -> str:
        tag = name.rpartition(":")[2]
        self.in_cells &= tag != "sheetData"
        return tag


class SheetCopier:
    """Gives the numbered `rows`, which come in order, their cells in the `added` columns."""

    def __init__(
        self, file: IO[bytes], added: range, rows: Iterator[tuple[int, list[Any]]], header_row: int
    ) -> None:
        self._file, self._added, self._rows, self._header_row = file, added, rows, header_row
        self._cursor, self._next = _Cursor(), next(rows, None)
        self._pieces = ['<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n']
        self._due: dict[int, Any] = {}  # this row's cells that are still to be written
        self._prefix = self._style = ""
        self._skipping = 0  # how deep in an element that is left out

    def read(self, xml: IO[bytes]) -> None:
        parser = ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._pieces.append(_escaped(text))
        while True:
            parser.Parse(chunk := xml.read(2**16), not chunk)
            self._file.write("".join(self._pieces).encode())
            self._pieces.clear()
            if not chunk:
                return

    def _start(self, name: str, attributes: Attributes) -> None:
        tag = self._cursor.enter(name, attributes)
        if self._skipping:
            self._skipping += 1
        elif tag == "col":
            for piece in self._columns(attributes):
                self._pieces.append(f"{_opening(name, piece)}</{name}>")
            self._skipping = 1
        elif tag == "c" and self._cursor.column in self._due:
            self._skipping = 1  # an empty cell, which has only a style
        else:
            self._prepare(name, tag, attributes)
            self._pieces.append(_opening(name, attributes))

    def _end(self, name: str) -> None:
        tag = self._cursor.leave(name)
        if self._skipping:
            self._skipping -= 1
            return
        if tag == "row":
            self._add_cells(self._added.stop)
        self._pieces.append(f"</{name}>")

    def _prepare(self, name: str, tag: str, attributes: Attributes) -> None:
        """Do what is due before an element, and bring its attributes up to date."""
        row, column = self._cursor.row, self._cursor.column
        if tag == "c":
            self._add_cells(column)
            attributes.setdefault("r", f"{get_column_letter(column)}{row}")
            if row == self._header_row and column < self._added.start:
                self._style = attributes.get("s", "")
        elif tag == "row" and self._next and self._next[0] == row:
            cells = zip(self._added, self._next[1], strict=True)
            self._due = {column: value for column, value in cells if value != ""}
            self._prefix, self._style = name.removesuffix(tag), ""
            self._next = next(self._rows, None)
            attributes.pop("spans", None)
        elif tag in ("dimension", "autoFilter") and (area := attributes.get("ref")):
            # A filter that left the results out would sort their rows away from them.
            covers = tag == "dimension" or range_boundaries(area)[1] == self._header_row
            attributes["ref"] = reaching(area, self._added[-1]) if covers else area

    def _columns(self, attributes: Attributes) -> Iterator[Attributes]:
        """A run of columns, split so that the added ones are not hidden."""
        first, last, added = int(attributes["min"]), int(attributes["max"]), self._added
        if attributes.get("hidden") not in ("1", "true"):
            yield attributes
            return
        for low, high, settings in [
            (first, min(last, added.start - 1), attributes),
            (max(first, added.start), min(last, added[-1]), {"width": "12"}),
            (max(first, added.stop), last, attributes),
        ]:
            if low <= high:
                yield settings | {"min": str(low), "max": str(high)}

    def _add_cells(self, before: int) -> None:
        """Write the due cells left of a column. Text is an inline string, so never a formula."""
        x = self._prefix
        for column in [column for column in self._due if column < before]:
            value = self._due.pop(column)
            style = f" s={quoteattr(self._style)}" if self._style else ""
            cell = f'<{x}c r="{get_column_letter(column)}{self._cursor.row}"{style}'
            if isinstance(value, str):
                text = f'<{x}t xml:space="preserve">{_escaped(writable(value[:CELL_LIMIT]))}</{x}t>'
                self._pieces.append(f'{cell} t="inlineStr"><{x}is>{text}</{x}is></{x}c>')
            else:
                self._pieces.append(f"{cell}><{x}v>{value}</{x}v></{x}c>")


def _opening(name: str, attributes: Attributes) -> str:
    pairs = [
        f' {key}="{value}"' if value.isalnum() else f" {key}={quoteattr(value)}"
        for key, value in attributes.items()
    ]
    return f"<{name}{''.join(pairs)}>"


def _escaped(text: str) -> str:
    return escape(text).replace("\r", "&#13;")  # a bare one would be read as \n
