"""Linking a pandas or Polars column, or an Arrow array."""

import sys
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from nosolink.arrays import Ints
from nosolink.errors import NosolinkError
from nosolink.formats.columns import COLUMNS, detail_cells, detail_columns, result_cells
from nosolink.search.limits import CONTEXT_LIMIT, MENTION_LIMIT
from nosolink.search.linker import Linker

_BATCH = 20_000  # distinct mentions whose links are in memory at a time


class _Coded(NamedTuple):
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


def link_column(
    column: Any,
    linker: Linker | None = None,
    *,
    contexts: Any = None,
    to: str | None = None,
    roll_up: str | Iterable[str] | None = None,
    threshold: float | None = None,
    single: bool = False,
) -> Any:
    """A table of the column's own library, with a row for each of its values, and its index.

    A missing mention gives a missing row. One that links to nothing has a `reason`.
    `contexts` is a column of the texts around the mentions. `linker` defaults to the built-in one,
    loaded with `to` and `roll_up`.
    """
    if linker and (to or roll_up):
        raise NosolinkError("a linker has its own to and roll_up; give them to Linker.load")
    mentions = _coded(column, "column")
    rows = len(mentions.codes)
    around = _coded(pa.nulls(rows) if contexts is None else contexts, "contexts")
    if len(around.codes) != rows:
        raise NosolinkError(f"{rows:,} mentions came with {len(around.codes):,} contexts")
    indexed = _is_series(column, "pandas")
    if indexed and _is_series(contexts, "pandas") and not column.index.equals(contexts.index):
        raise NosolinkError("column and contexts have different indexes; take both from one frame")

    linker = linker or Linker.load(to=to, roll_up=roll_up)
    table = _link(linker, mentions, around, threshold, single)
    if indexed:
        return table.to_pandas().set_axis(column.index)
    return sys.modules["polars"].from_arrow(table) if _is_series(column, "polars") else table


def _link(
    linker: Linker, mentions: _Coded, contexts: _Coded, threshold: float | None, single: bool
) -> pa.Table:
    """Link each distinct pair of mention and context once, and spread the results over the rows."""
    long = mentions.over(MENTION_LIMIT) | contexts.over(CONTEXT_LIMIT)
    if long.any():
        warnings.warn(
            f"rows left missing for a mention over {MENTION_LIMIT:,} characters or a context over "
            f"{CONTEXT_LIMIT:,}: {long.sum():,}, the first at position {long.argmax():,}",
            stacklevel=3,
        )
    kept = ~(long | mentions.missing())
    width = len(mentions.values)
    pairs = pa.array(contexts.codes * width + mentions.codes, mask=~kept).dictionary_encode()

    roll_up = bool(linker.roll_up)
    names = COLUMNS + detail_columns(roll_up=roll_up)
    schema = pa.schema({n: pa.float64() if n == "confidence" else pa.large_string() for n in names})
    tables = [schema.empty_table()]
    for start in range(0, len(pairs.dictionary), _BATCH):
        around, texts = np.divmod(pairs.dictionary[start : start + _BATCH].to_numpy(), width)
        links = linker.link_many(
            mentions.texts(texts),
            contexts=contexts.texts(around),
            threshold=threshold,
            single=single,
        )
        rows = (result_cells(link) + detail_cells(link, roll_up=roll_up) for link in links)
        columns = zip(*rows, strict=True)
        cells = [[None if cell == "" else cell for cell in column] for column in columns]
        tables.append(pa.table(cells, schema=schema))
    return pa.concat_tables(tables).take(pairs.indices)


def _coded(column: Any, name: str) -> _Coded:
    if isinstance(column, str | dict | set) or hasattr(column, "columns"):
        raise NosolinkError(f"{name} must be one column, not a {type(column).__name__}")
    if _is_series(column, "polars"):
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
    coded = whole.dictionary_encode(null_encoding="encode")
    return _Coded(coded.dictionary, coded.indices.to_numpy().astype(np.int64))


def _is_series(column: Any, library: str) -> bool:
    return library in sys.modules and isinstance(column, sys.modules[library].Series)
