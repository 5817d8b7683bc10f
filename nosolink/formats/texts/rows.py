"""Annotations as a table: a row for each mention, and one for a document that has none."""

from pkgutil import resolve_name
from typing import ClassVar

from nosolink.formats import writers
from nosolink.formats.stream import batches, row_size
from nosolink.formats.texts.outputs import Annotated, TextWriter
from nosolink.formats.writers.base import Batch, TableWriter
from nosolink.search import Annotation, Link


class RowWriter(TextWriter):
    """Hands the rows to the format's writer of links."""

    format: ClassVar[str]

    def start(self) -> None:
        make = resolve_name(f"{writers.__name__}.{writers.WRITERS[self.format]}")
        self._table: TableWriter = make(self.file, self.mentions, self.linker, self.top_k)
        self._table.start()

    def write(self, batch: list[Annotated]) -> None:
        pairs = ((done, answer) for done in batch for answer in _answers(done))
        # Each row repeats its input's text, so a batch of them is far larger than its documents.
        for some in batches(pairs, lambda pair: row_size(pair[0].text.row)):
            results = [self._table.render(answer, done.fault) for done, answer in some]
            self._table.write(Batch([done.text.row for done, _ in some], results, []))

    def finish(self) -> None:
        self._table.finish()

    def abandon(self) -> None:
        self._table.abandon()


def _answers(done: Annotated) -> list[Annotation] | list[Link]:
    return done.found or [Link("")]


class CsvRows(RowWriter):
    format = "csv"


class TsvRows(RowWriter):
    format = "tsv"


class XlsxRows(RowWriter):
    format = "xlsx"


class ParquetRows(RowWriter):
    format = "parquet"
