"""Linking or annotating a pandas or Polars column, or an Arrow array."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nosolink.arrays import Ints
from nosolink.errors import NosolinkError
from nosolink.formats.columns import (
    COLUMNS,
    SPAN,
    detail_cells,
    detail_columns,
    named,
    result_cells,
    span_cells,
)
from nosolink.integrations.columns import Coded, coded, is_series, like
from nosolink.search import Annotation
from nosolink.search.limits import CONTEXT_LIMIT, MENTION_LIMIT
from nosolink.search.linker import Linker

_BATCH = 20_000  # distinct mentions whose links are in memory at a time
_TEXTS = 1_000  # likewise
_NUMBERS = {"start": pa.int64(), "end": pa.int64(), "confidence": pa.float64()}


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
    mentions = coded(column, "column")
    rows = len(mentions.codes)
    around = coded(pa.nulls(rows) if contexts is None else contexts, "contexts")
    if len(around.codes) != rows:
        raise NosolinkError(f"{rows:,} mentions came with {len(around.codes):,} contexts")
    indexed = is_series(column, "pandas")
    if indexed and is_series(contexts, "pandas") and not column.index.equals(contexts.index):
        raise NosolinkError("column and contexts have different indexes; take both from one frame")

    return like(column, _link(_loaded(linker, to, roll_up), mentions, around, threshold, single))


def _link(
    linker: Linker, mentions: Coded, contexts: Coded, threshold: float | None, single: bool
) -> pa.Table:
    """Link each distinct pair of mention and context once, and spread the results over the rows."""
    long = mentions.over(MENTION_LIMIT) | contexts.over(CONTEXT_LIMIT)
    _warn(long, f"a mention over {MENTION_LIMIT:,} characters or a context over {CONTEXT_LIMIT:,}")
    kept = ~(long | mentions.missing())
    width = len(mentions.values)
    pairs = pa.array(contexts.codes * width + mentions.codes, mask=~kept).dictionary_encode()

    roll_up = bool(linker.roll_up)
    names = COLUMNS + detail_columns(roll_up=roll_up)
    tables = [_table(names, [])]
    for start in range(0, len(pairs.dictionary), _BATCH):
        around, texts = np.divmod(pairs.dictionary[start : start + _BATCH].to_numpy(), width)
        links = linker.link_many(
            mentions.texts(texts),
            contexts=contexts.texts(around),
            threshold=threshold,
            single=single,
        )
        rows = [result_cells(link) + detail_cells(link, roll_up=roll_up) for link in links]
        tables.append(_table(names, rows))
    return pa.concat_tables(tables).take(pairs.indices)


def annotate_column(
    column: Any,
    linker: Linker | None = None,
    *,
    to: str | None = None,
    roll_up: str | Iterable[str] | None = None,
    threshold: float | None = None,
    single: bool = False,
) -> Any:
    """A table of the column's own library, with a row for each disease that its texts mention.

    `row` is the text's position in the column, and a pandas result repeats the column's index.
    A text with no mention keeps one row, with nothing else in it. The options are `link_column`'s.
    """
    texts = coded(column, "column")
    linker = _loaded(linker, to, roll_up)
    _warn(texts.over(CONTEXT_LIMIT), f"a text over {CONTEXT_LIMIT:,} characters")
    table, counts = _annotate(linker, texts.values, threshold, single)

    # Spread the rows of each distinct text over the places where it stands.
    firsts, counts = (np.cumsum(counts) - counts)[texts.codes], counts[texts.codes]
    rows = np.repeat(np.arange(len(counts)), counts)
    within = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    return like(column, table.take(firsts[rows] + within).add_column(0, "row", [rows]), rows)


def _annotate(
    linker: Linker, texts: pa.Array, threshold: float | None, single: bool
) -> tuple[pa.Table, Ints]:
    """The rows of all the texts, and how many each has."""
    roll_up = bool(linker.roll_up)
    names = [*dict.fromkeys(SPAN + COLUMNS + detail_columns(roll_up=roll_up))]
    tables, counts = [_table(names, [])], []
    for start in range(0, len(texts), _TEXTS):
        batch = texts[start : start + _TEXTS].to_pylist()
        batch = [text if text and len(text) <= CONTEXT_LIMIT else "" for text in batch]
        rows: list[list[Any]] = []
        for found in linker.annotate_many(batch, threshold=threshold, single=single):
            rows += [_annotation_cells(a, roll_up) for a in found] or [[None] * len(names)]
            counts.append(len(found) or 1)
        tables.append(_table(names, rows))
    return pa.concat_tables(tables), np.array(counts, np.int64)


def _annotation_cells(found: Annotation, roll_up: bool) -> list[Any]:
    link = named(found)
    details = detail_cells(link, roll_up=roll_up)
    del details[detail_columns().index("assertion")]  # the span has said it
    return span_cells(found) + result_cells(link) + details


def _loaded(linker: Linker | None, to: str | None, roll_up: str | Iterable[str] | None) -> Linker:
    if linker and (to or roll_up):
        raise NosolinkError("a linker has its own to and roll_up; give them to Linker.load")
    return linker or Linker.load(to=to, roll_up=roll_up)


def _warn(long: NDArray[np.bool_], excess: str) -> None:
    if long.any():
        warnings.warn(
            f"rows left missing for {excess}: "
            f"{long.sum():,}, the first at position {long.argmax():,}",
            skip_file_prefixes=(str(Path(__file__).parent),),
        )


def _table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pa.Table:
    """A cell with nothing to hold is missing."""
    schema = pa.schema({name: _NUMBERS.get(name, pa.large_string()) for name in names})
    cells = [
        [None if cell == "" else cell for cell in column] for column in zip(*rows, strict=True)
    ]
    return pa.table(cells, schema=schema) if rows else schema.empty_table()
