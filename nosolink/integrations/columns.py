"""Columns of pandas, Polars and Arrow, coded so that each distinct value is handled once."""

import sys
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nosolink.arrays import Ints
from nosolink.errors import NosolinkError


class Coded(NamedTuple):
    """A column as its distinct `values`, and each row's place among them."""

    values: pa.Array
    codes: Ints

    def missing(self) -> NDArray[np.bool_]:
        return np.asarray(self.values.is_null())[self.codes]

    def over(self, limit: int) -> NDArray[np.bool_]:
        return np.asarray(pc.greater(pc.utf8_length(self.values).fill_null(0), limit))[self.codes]

    def texts(self, codes: Ints) -> list[Any]:
        """The values, each made once, since many rows may share a long context."""
        distinct, places = np.unique(codes, return_inverse=True)
        texts = self.values.take(distinct).to_pylist()
        return [texts[place] for place in places.tolist()]


def coded(column: Any, name: str) -> Coded:
    if isinstance(column, str | dict | set) or hasattr(column, "columns"):
        raise NosolinkError(f"{name} must be one column, not a {type(column).__name__}")
    if is_series(column, "polars"):
        column = column.to_arrow()
    elif not isinstance(column, pa.Array | pa.ChunkedArray):
        try:
            column = pa.array(column, from_pandas=True)
        except (TypeError, ValueError) as error:
            raise NosolinkError(
                f"{name} must hold only text and missing values: {error}"
            ) from error
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if column.null_count == len(column):  # pandas reads an empty column as numbers
        column = pa.nulls(len(column))
    elif kind not in (pa.string(), pa.large_string(), pa.string_view()):
        raise NosolinkError(f"{name} must hold text, not {kind}")
    whole = pa.chunked_array(column.cast(pa.large_string())).combine_chunks()
    encoded = whole.dictionary_encode(null_encoding="encode")
    return Coded(encoded.dictionary, encoded.indices.to_numpy().astype(np.int64))


def is_series(column: Any, library: str) -> bool:
    return library in sys.modules and isinstance(column, sys.modules[library].Series)


def like(column: Any, table: pa.Table, rows: Ints | slice = slice(None)) -> Any:
    """The table in the column's own library. For pandas, with the index of the column's `rows`."""
    if is_series(column, "pandas"):
        numbers = {pa.int64(): sys.modules["pandas"].Int64Dtype()}  # or a gap would make floats
        return table.to_pandas(types_mapper=numbers.get).set_axis(column.index[rows])
    return sys.modules["polars"].from_arrow(table) if is_series(column, "polars") else table
