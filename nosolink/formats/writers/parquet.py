"""Results as Parquet. A Parquet input keeps its types; other inputs' columns become text."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from nosolink.data.tables import Row, cell_text
from nosolink.data.tables.blocks import Block
from nosolink.formats.writers.base import Batch, TableWriter, distinct, encoded
from nosolink.search import Annotation, Link

_NUMBERS = {int: pa.int64(), float: pa.float64()}


class ParquetWriter(TableWriter):
    def start(self) -> None:
        table = self.mentions.table
        schema = table.schema or pa.schema((name, pa.string()) for name in distinct(table.header))
        sample = Annotation(0, 0, Link("")) if self.mentions.running else Link("")
        for name, cell in zip(self.added_columns, self.render(sample, ""), strict=True):
            schema = schema.append(pa.field(name, _NUMBERS.get(type(cell), pa.string())))
        self._writer = pq.ParquetWriter(self.file, schema)

    def render(self, link: Link | Annotation, fault: str) -> list[Any]:
        return [None if cell == "" else cell for cell in self.added_cells(link, fault)]

    def write(self, batch: Batch) -> None:
        if batch.rows:
            schema, columns = self._writer.schema, self._input_columns(batch.rows)
            added = zip(
                zip(*batch.rendered, strict=True), schema.types[len(columns) :], strict=True
            )
            arrays = [_texts(c) if t == pa.string() else pa.array(c, t) for c, t in added]
            columns += arrays if batch.codes is None else [a.take(batch.codes) for a in arrays]
            self._writer.write_table(pa.Table.from_arrays(columns, schema=schema))

    def _input_columns(self, rows: Block | list[Row]) -> list[Any]:
        if isinstance(rows, Block):
            return list(rows.batch.columns)
        if self.mentions.table.schema is None:
            return list(map(_texts, zip(*(row.cells for row in rows), strict=True)))
        slices = []
        places = enumerate(row.original for row in rows)  # a row repeats for each of its mentions
        for _, run in groupby(places, lambda place: (id(place[1][0]), place[1][1] - place[0])):
            (_, (read, first)), *rest = run
            slices.append(read.slice(first, 1 + len(rest)))
        return list(pa.Table.from_batches(slices).columns)

    def finish(self) -> None:
        self._writer.close()

    def abandon(self) -> None:
        with suppress(OSError):
            self._writer.close()


def _texts(cells: Sequence[Any]) -> pa.Array:
    return pa.array([None if c is None else encoded(cell_text(c)) for c in cells], pa.string())
