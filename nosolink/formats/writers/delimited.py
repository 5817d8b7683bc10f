"""Results as CSV or TSV."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from nosolink.data.tables import cell_text, defused
from nosolink.formats.writers.base import Batch, TableWriter
from nosolink.search import Annotation, Link


def joiner(delimiter: str) -> Callable[[Iterable[Any]], str]:
    """A function from cells to their line, in which no cell is a formula."""
    needs_quotes = re.compile(f'["\r\n{re.escape(delimiter)}]').search

    def field(value: Any) -> str:
        text = defused(value) if type(value) is str else cell_text(value)
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    return lambda cells: delimiter.join(map(field, cells))


class CsvWriter(TableWriter):
    delimiter = ","

    def start(self) -> None:
        if self.delimiter == "," and self.mentions.delimiter not in (None, "\t"):
            self.delimiter = self.mentions.delimiter or ","
        self._join = joiner(self.delimiter)
        self.emit([self._join([*self.mentions.table.header, *self.added_columns]), "\n"])

    def render(self, link: Link | Annotation, fault: str) -> str:
        return f"{self.delimiter}{self._join(self.added_cells(link, fault))}\n"

    def write(self, batch: Batch) -> None:
        pairs = zip(batch.rows, batch.results, strict=True)
        self.emit([self._join(row.cells) + result for row, result in pairs])


class TsvWriter(CsvWriter):
    delimiter = "\t"
