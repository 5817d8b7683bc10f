"""Vocabularies as Parquet: the form that the package and its indexes store."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import pyarrow as pa
import pyarrow.parquet as pq

from nosolink.data.concepts import Concept
from nosolink.data.files import StrPath

SCHEMA = pa.schema(
    [("id", pa.string())] + [(field.name, pa.list_(pa.string())) for field in fields(Concept)[1:]]
)


def to_table(concepts: Iterable[Concept]) -> pa.Table:
    rows = list(concepts)
    return pa.table({name: [getattr(row, name) for row in rows] for name in SCHEMA.names}, SCHEMA)


def from_table(table: pa.Table) -> Iterator[Concept]:
    for id_, *lists in zip(*(table[name].to_pylist() for name in SCHEMA.names), strict=True):
        yield Concept(id_, *map(tuple, lists))


def read_table(path: StrPath) -> pa.Table:
    # `pq.read_table` would import the dataset layer, and pandas with it.
    with pq.ParquetFile(path) as file:
        return file.read(use_threads=False)


def read_parquet(path: StrPath) -> Iterator[Concept]:
    return from_table(read_table(path))
