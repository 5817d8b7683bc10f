"""Rows that stay in Arrow's columns, for those who can work on many at once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from nosolink.data.tables.table import Row


@dataclass(frozen=True, slots=True)
class Block:
    """Faultless rows, numbered from `first`, as a record batch. Looping makes a `Row` of each.

    Such a row's `original` is the batch and its place there.
    """

    first: int
    batch: Any
    complaints: Callable[[], AbstractContextManager[None]] = nullcontext

    def __len__(self) -> int:
        return len(self.batch)

    def __iter__(self) -> Iterator[Row]:
        columns = map(self.values, range(self.batch.num_columns))
        for place, cells in enumerate(zip(*columns, strict=True)):
            yield Row(self.first + place, list(cells), original=(self.batch, place))

    def values(self, column: int) -> list[Any]:
        cells = self.batch.column(column)
        if getattr(cells.type, "unit", None) == "ns":  # finer than Python's times
            cells = cells.cast("string")
        with self.complaints():  # as of a date that Python has no year for
            return list(cells.to_pylist())

    def is_text(self, column: int) -> bool:
        return str(self.batch.column(column).type) in ("string", "large_string")

    def split(self, rows: int) -> Iterator[Block]:
        for start in range(0, len(self), rows):
            yield Block(self.first + start, self.batch.slice(start, rows), self.complaints)


class BlockRows:
    """A table's rows, which may be taken one by one, or else as `runs`: blocks, and other rows."""

    def __init__(self, runs: Iterator[Iterable[Row]]) -> None:
        self._runs, self._rows = runs, chain.from_iterable(runs)
        self._begun = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        self._begun = True
        return next(self._rows)

    def runs(self) -> Iterable[Iterable[Row]]:
        return [self] if self._begun else self._runs
