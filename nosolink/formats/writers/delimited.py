"""Results as CSV or TSV."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from nosolink.data.tables import cell_text, defused
from nosolink.data.tables.blocks import Block
from nosolink.formats.writers.base import Batch, TableWriter, encoded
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
        return f"{self._join(self.added_cells(link, fault))}\n"

    def write(self, batch: Batch) -> None:
        rows = batch.rows
        if isinstance(rows, Block) and all(map(rows.is_text, range(rows.batch.num_columns))):
            self._write_columns(rows.batch.columns, batch)
        else:
            pairs = zip(rows, batch.results, strict=True)
            self.emit([self._join(row.cells) + self.delimiter + result for row, result in pairs])

    def _write_columns(self, columns: list[Any], batch: Batch) -> None:
        """The same lines, put together by Arrow. Only cells that may need it go through `_join`."""
        import pyarrow as pa
        import pyarrow.compute as pc

        fields, unusual = [], rf'["\r\n\x{{{ord(self.delimiter):x}}}]|^\W*[=+@-]'
        for column in (column.cast(pa.large_string()).fill_null("") for column in columns):
            mask = pc.match_substring_regex(column, unusual)
            if mask.true_count:
                cells = column.filter(mask).dictionary_encode()
                written = [self._join([cell]) for cell in cells.dictionary.to_pylist()]
                replacements = pa.array(written, column.type).take(cells.indices)
                column = pc.replace_with_mask(column, mask, replacements)
            fields.append(column.cast(pa.large_binary()))
        ends = pa.array(map(encoded, batch.rendered), pa.large_binary()).take(batch.codes)
        between = pa.scalar(self.delimiter.encode(), pa.large_binary())
        lines = pc.binary_join_element_wise(*fields, ends, between)
        self.file.write(lines.buffers()[2][: lines.total_values_length])


class TsvWriter(CsvWriter):
    delimiter = "\t"
