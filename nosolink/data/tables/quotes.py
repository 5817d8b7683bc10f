"""Splitting delimited lines into cells, and telling quoted cells from quotes that were typed.

The csv module cannot read a long cell unless a limit is raised for the whole process.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from nosolink.data.source import LINE_LIMIT, UnclearError
from nosolink.data.tables.table import Quotes, is_prose

_MOST_LINES = 200_000  # in a cell; so an unclosed quote does not read a file into memory
_INSIDE = r'(?:[^"]++|"")*+'
_INCHES = re.compile(r'\d"\s*+$')


class Splitter:
    """Splits at one delimiter. A record is a line, or the lines that a quoted cell spans."""

    def __init__(self, delimiter: str, quotes: Quotes | None = None) -> None:
        self.delimiter, self.quotes = delimiter, quotes
        mark = re.escape(delimiter)
        cell = rf'(?:"{_INSIDE}"|(?!")[^{mark}\r\n]*+)'
        self._is_open = re.compile(rf'(?:{cell}{mark})*+"{_INSIDE}').fullmatch
        self._is_whole = re.compile(rf"(?:{cell}{mark})*+{cell}[\r\n]*+").fullmatch
        self._cells = re.compile(rf'"({_INSIDE})"{mark}|([^{mark}]*+){mark}').findall

    def cells(self, record: str) -> list[str]:
        """A record's cells. Quotes that do not enclose a whole cell are text.

        >>> Splitter(",").cells('"a, b","dry" eye,2"')
        ['a, b', '"dry" eye', '2"']
        """
        record = record.rstrip("\r\n")
        if '"' not in record or self.quotes == "text":
            return record.split(self.delimiter)
        found = self._cells(record + self.delimiter)
        return [bare or quoted.replace('""', '"') for quoted, bare in found]

    def head(self, lines: list[str]) -> dict[int, list[str]]:
        """The first records by the numbers of their lines, before the table's width is known."""
        rows, done = {}, 0
        while done < len(lines):
            span = self._span(lines[done], iter(lines[done + 1 :]))
            span = span if self._is_whole("".join(span)) else span[:1]
            rows[done + 1] = self.cells("".join(span))
            done += len(span)
        return rows

    def records(
        self,
        source: object,
        lines: Iterable[str],
        number: int,
        width: int,
        more: Iterable[str] = (),
    ) -> Iterator[tuple[int, list[str]]]:
        """The numbered records of a table `width` cells wide, from line `number` on.

        A quoted cell that the lines leave open goes on in `more`.
        """
        rest = iter(lines)
        line = next(rest, None)
        while line is not None:
            if '"' not in line:  # as most are
                yield number, line.rstrip("\r\n").split(self.delimiter)
                number, line = number + 1, next(rest, None)
                continue
            span, again = self._span(line, chain(rest, more)), None
            if len(span) == 1:
                yield number, self._line_cells(line, width)
            elif self._are_rows(span, width, f"{source}, line {number}"):
                if not self._is_whole("".join(span)):
                    again = span.pop()  # its quote closed nothing, so it may open a cell
                yield from enumerate((self._line_cells(row, width) for row in span), number)
            else:
                yield number, self.cells("".join(span))
            number += len(span)
            line = again or next(rest, None)

    def _span(self, line: str, rest: Iterator[str]) -> list[str]:
        """A line and those that follow, for as long as a quote is open."""
        span, size = [line], 0
        if '"' in line and self.quotes != "text" and self._is_open(line):
            for more in rest:
                span.append(more)
                size += len(more)
                if size > LINE_LIMIT or len(span) > _MOST_LINES or not self._is_open(f'"{more}'):
                    break
        return span

    def _line_cells(self, line: str, width: int) -> list[str]:
        cells = self.cells(line)
        # Typed quotes in two cells of one line make one cell of them, with a tab in it.
        if len(cells) < width == line.count("\t") + 1 and self.delimiter == "\t":
            return cells if self.quotes else line.rstrip("\r\n").split("\t")
        return cells

    def _are_rows(self, span: list[str], width: int, where: str) -> bool:
        """Whether the lines between two quotes are rows, as opposed to one record."""
        filled = [line for line in span if line.strip()]
        fit = not self.quotes and all(len(self.cells(line)) == width for line in filled)
        if not self._is_whole(record := "".join(span)):
            if fit and not (filled[1:] and self._is_open(record)):
                return True
            raise UnclearError(f"{where}: a quote opens a cell and does not close it", "open-quote")
        if not fit or self._is_deliberate(span):
            return False
        # In a single column every line fits, so only a mark for inches speaks for rows.
        if width == 1 and _INCHES.search(span[-1]):
            lines = f"{len(span):,} lines"
            raise UnclearError(f"{where}: {lines} in quotes could be one cell or rows", "quotes")
        return width > 1

    def _is_deliberate(self, span: list[str]) -> bool:
        """Whether a record shows that its quotes enclose a cell.

        It does by a doubled quote, by a line break unlike the row's own, as Excel's is, or by
        holding the delimiter only as punctuation.
        """
        ends = {line[len(line.rstrip("\r\n")) :] for line in span} - {""}
        cell = max(self.cells("".join(span)), key=lambda cell: len(cell.splitlines()))
        return '"' in cell or len(ends) > 1 or is_prose(cell.split(self.delimiter))
