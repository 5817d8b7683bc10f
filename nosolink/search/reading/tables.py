"""The word tables in `resources/words`. Each file states the class of cases that it covers."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from nosolink.data.word_tables import word_table
from nosolink.search.reading.sieve import Sieve, whole_words


class Phrase(NamedTuple):
    """A stretch of text that a pattern fits, and the other columns of the pattern's row."""

    start: int
    end: int
    labels: tuple[str, ...]


class Patterns:
    """A table whose last column is a regular expression for whole words, in lower case.

    A space in it also stands for a hyphen, and each of `shorthands` for the pattern that it names.
    The rows of the table `then` are tried last. Those labelled `idle` do nothing by themselves.
    `telling` holds the patterns of the other rows.
    """

    def __init__(
        self, name: str, shorthands: Mapping[str, str] = {}, then: str = "", idle: str = ""
    ) -> None:
        rows = word_table(name) + (word_table(then) if then else [])
        self._labels = [tuple(row[:-1]) for row in rows]
        self._idle = frozenset(i for i, labels in enumerate(self._labels) if idle in labels)
        self._patterns = [_pattern(r[-1].translate(str.maketrans(dict(shorthands)))) for r in rows]
        self.telling = [pattern for i, pattern in enumerate(self._patterns) if i not in self._idle]

    @cached_property
    def _rows(self) -> Callable[[str], Sequence[int]]:
        """The rows that may fit a text. Reading asks about the same one many times."""
        sieve = Sieve(list(map(whole_words, self._patterns)))
        return lru_cache(256)(lambda text: sieve.passing(text.lower()))

    def may_fit(self, text: str) -> bool:
        """False only if no row fits, or none but idle ones."""
        return not self._idle.issuperset(self._rows(text))

    def find(self, text: str) -> Iterator[Phrase]:
        """From left to right, and none within another. At each place, the first row counts."""
        lower = text.replace("\u0130", "I").lower()  # the one letter that grows in lower case
        ahead, end = [(-1, row, 0) for row in sorted(self._rows(text))], 0  # a heap of matches
        while ahead:
            start, row, until = heappop(ahead)
            if start >= end:
                yield Phrase(start, end := until, self._labels[row])
            if found := _compiled(self._patterns[row]).search(lower, end):
                heappush(ahead, (found.start(), row, found.end()))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:(?<!\w)|(?=[,(]))(?=\S)(?:{pattern})(?:(?!\w)|(?<=:))")


def _pattern(written: str) -> str:
    """A class in square brackets, and a look-behind, stay as they are written."""
    swaps = {"(": "(?:", " ": "[ -]"}
    parts = re.compile(r"\\.|\[[^]]*\]|\(\?<[=!](?:\\.|\[[^]]*\]|[^)])*\)|\(\?|[( ]")
    return parts.sub(lambda part: swaps.get(part[0], part[0]), written)
