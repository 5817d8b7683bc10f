"""The word tables in `resources/words`. Each file states the class of cases that it covers."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nosolink.data.word_tables import word_table
from nosolink.search.reading.clues import clues


class Phrase(NamedTuple):
    """A stretch of text that a pattern fits, and the other columns of the pattern's row."""

    start: int
    end: int
    labels: tuple[str, ...]


class Patterns:
    """A table whose last column is a regular expression for whole words, in lower case.

    A space in it also stands for a hyphen, and each of `shorthands` for the pattern that it names.
    The rows of the table `then` are tried last. Those of the class `idle` do nothing by themselves.
    """

    def __init__(
        self, name: str, shorthands: Mapping[str, str] = {}, then: str = "", idle: str = ""
    ) -> None:
        rows = word_table(name) + (word_table(then) if then else [])
        self._labels = [tuple(row[:-1]) for row in rows]
        patterns = [_pattern(row[-1].translate(str.maketrans(dict(shorthands)))) for row in rows]
        self._clues = clues(p for p, row in zip(patterns, rows, strict=True) if row[0] != idle)
        groups = "|".join(f"({pattern})" for pattern in patterns)
        self._pattern = re.compile(rf"(?:(?<!\w)|(?=[,(]))(?=\S)(?:{groups})(?:(?!\w)|(?<=:))")

    def may_fit(self, text: str) -> bool:
        """False only if no row fits, or none but idle ones."""
        return bool(self._clues.search(text.lower()))

    def find(self, text: str) -> Iterator[Phrase]:
        lower = text.replace("\u0130", "I").lower()  # the one letter that grows in lower case
        for found in self._pattern.finditer(lower):
            yield Phrase(*found.span(), self._labels[(found.lastindex or 0) - 1])


def _pattern(written: str) -> str:
    """A class in square brackets, and a look-behind, stay as they are written."""
    swaps = {"(": "(?:", " ": "[ -]"}
    parts = re.compile(r"\\.|\[[^]]*\]|\(\?<[=!](?:\\.|\[[^]]*\]|[^)])*\)|\(\?|[( ]")
    return parts.sub(lambda part: swaps.get(part[0], part[0]), written)
