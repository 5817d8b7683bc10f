"""Reading Parquet as a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from nosolink.data.source import Source
from nosolink.data.tables.table import Layout, Row, Table
from nosolink.errors import NosolinkError


def read_parquet(source: Source, layout: Layout) -> Table:
    """A row's `original` is its record batch and its place there."""
    source.keep()
    with _complaints(source), source.binary() as binary:
        file = pq.ParquetFile(binary, buffer_size=2**20, pre_buffer=False)
    schema = file.schema_arrow
    if not layout.fits(schema.names):
        raise layout.missing(source, [schema.names])
    return Table(source.name, schema.names, _rows(source, file), "row", schema)


def _rows(source: Source, file: pq.ParquetFile) -> Iterator[Row]:
    numbers = count(1)
    with _complaints(source):
        for batch in file.iter_batches(4096, use_threads=False):
            for i, cells in enumerate(zip(*map(_values, batch.columns), strict=True)):
                yield Row(next(numbers), list(cells), original=(batch, i))


def _values(column: pa.Array) -> Any:
    if getattr(column.type, "unit", None) == "ns":  # finer than Python's times
        column = column.cast(pa.string())
    return column.to_pylist()


@contextmanager
def _complaints(source: Source) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise NosolinkError(f"{source}: not readable as Parquet ({reason})") from error
