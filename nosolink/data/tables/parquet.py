"""Reading Parquet as a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

import pyarrow as pa
import pyarrow.parquet as pq

from nosolink.data.source import Source
from nosolink.data.tables.blocks import Block, BlockRows
from nosolink.data.tables.table import Layout, Table
from nosolink.errors import NosolinkError, first_line

_BLOCK_SIZE = 2_000_000  # bytes


def read_parquet(source: Source, layout: Layout) -> Table:
    source.keep()
    with _complaints(source), source.binary() as binary:
        file = pq.ParquetFile(binary, buffer_size=2**20, pre_buffer=False)
    schema = file.schema_arrow
    if not layout.fits(schema.names):
        raise layout.missing(source, [schema.names])
    return Table(source.name, schema.names, BlockRows(_blocks(source, file)), "row", schema)


def _blocks(source: Source, file: pq.ParquetFile) -> Iterator[Block]:
    first, read = 1, file.iter_batches(2048, use_threads=False)
    with _complaints(source):
        while some := list(islice(read, 1)):
            while sum(b.nbytes + len(b) for b in some) < _BLOCK_SIZE and (more := next(read, None)):
                some.append(more)
            batch = pa.concat_batches(some)
            batch.validate(full=True)
            yield Block(first, batch, partial(_complaints, source))
            first += len(batch)


@contextmanager
def _complaints(source: Source) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, OverflowError, ValueError) as error:
        raise NosolinkError(f"{source}: not readable as Parquet ({first_line(error)})") from error
