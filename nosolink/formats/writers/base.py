"""What every writer of results does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import IO, Any, NamedTuple

from nosolink.arrays import Ints
from nosolink.data.documents import Record
from nosolink.data.tables import Row
from nosolink.data.tables.blocks import Block
from nosolink.formats.columns import (
    COLUMNS,
    SPAN,
    detail_cells,
    detail_columns,
    named,
    result_cells,
    span_cells,
)
from nosolink.formats.mentions import Mentions
from nosolink.search import Annotation, Link, Linker


class Batch(NamedTuple):
    """Rows, what `render` made of their links, and the articles that they came from, if any.

    Where rows share links, `codes` gives each row's place in `rendered`.
    """

    rows: Block | list[Row]
    rendered: list[Any]
    records: list[Record]
    codes: Ints | None = None

    @property
    def results(self) -> list[Any]:
        """One for each row."""
        if self.codes is None:
            return self.rendered
        return list(map(self.rendered.__getitem__, self.codes.tolist()))


@dataclass
class Output:
    """One file, of what `linker` made of the `mentions`."""

    file: IO[bytes]
    mentions: Mentions
    linker: Linker
    top_k: int

    def start(self) -> None:
        """Write what comes before the rows."""

    def finish(self) -> None:
        """Write what comes after the rows."""

    def abandon(self) -> None:
        """Let go of what a file that will not be finished holds."""

    def emit(self, texts: Iterable[str]) -> None:
        self.file.write(encoded("".join(texts)))


def encoded(text: str) -> bytes:
    """Half a surrogate pair, which JSON can hold, goes back out as the escape that it was."""
    return text.encode(errors="backslashreplace")


class Writer(Output, ABC):
    """Writes links."""

    @abstractmethod
    def render(self, link: Link, fault: str) -> Any:
        """Prepare a link for writing, once for all the rows that share it."""

    @abstractmethod
    def write(self, batch: Batch) -> None: ...


class TableWriter(Writer):
    """A writer of the input's columns followed by the result's.

    For running text, a result is an annotation, or an empty link where there is none.
    """

    @abstractmethod
    def render(self, link: Link | Annotation, fault: str) -> Any: ...

    @property
    def added_columns(self) -> list[str]:
        """Names that the input has are numbered: the result's all alike, the details' one by one.

        So a table with a `reason` of its own, as many have, still gets a plain `concept_id`.
        """
        taken = {name.strip().lower() for name in self.mentions.table.header}
        names = [*COLUMNS, *(["candidates"] if self.top_k > 1 else []), "error"]
        number = next(n for n in count(1) if taken.isdisjoint(_numbered(name, n) for name in names))

        def free(name: str) -> str:
            return next(new for n in count(number) if (new := _numbered(name, n)) not in taken)

        span = SPAN if self.mentions.running else ()
        details = detail_columns(roll_up=bool(self.linker.roll_up))
        details += ("corrected",) * self._marks
        results = (_numbered(name, number) for name in names)
        return [*map(free, span), *results, *(free(n) for n in details if n not in span)]

    @property
    def _marks(self) -> bool:
        return self.mentions.reviewed or self.linker.has_corrections

    def added_cells(self, link: Link | Annotation, fault: str) -> list[Any]:
        if isinstance(link, Annotation):
            return [*span_cells(link), *self._link_cells(named(link), fault)]
        if self.mentions.running:
            return [*[None] * len(SPAN), *(cell or None for cell in self._link_cells(link, fault))]
        return self._link_cells(link, fault)

    def _link_cells(self, link: Link, fault: str) -> list[Any]:
        candidates = ["|".join(c.id for c in link.candidates)] if self.top_k > 1 else []
        details = detail_cells(link, roll_up=bool(self.linker.roll_up))
        if self.mentions.running:  # the span has said it
            del details[detail_columns().index("assertion")]
        details += ["yes" * link.corrected] * self._marks
        return [*result_cells(link), *candidates, fault, *details]


def _numbered(name: str, number: int) -> str:
    return f"{name}_{number}" if number > 1 else name


def distinct(names: Iterable[str]) -> list[str]:
    """Number the names that repeat, for a format that finds a column by its name.

    >>> distinct(["a", "b", "a"])
    ['a', 'b', 'a_2']
    """
    names = list(names)
    taken, numbers = set(names), dict[str, int]()
    for i, name in enumerate(names):
        if name in numbers:
            numbers[name] = next(n for n in count(numbers[name] + 1) if f"{name}_{n}" not in taken)
            names[i] = f"{name}_{numbers[name]}"
        numbers.setdefault(name, 1)
    return names
