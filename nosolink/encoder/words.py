"""Word vectors, and the windows of words that a convolution slides over."""

import hashlib
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.encoder.features import BYTE_SPREAD, numbered

DIMENSIONS = 200


class WordVectors:
    """Known words and their vectors. Any other word gets a random vector that is all its own."""

    def __init__(self, words: Sequence[str], matrix: Floats) -> None:
        self.rows = {word: row for row, word in enumerate(words)}
        self.matrix = matrix
        self.dimensions: int = matrix.shape[1]

    @classmethod
    def empty(cls, dimensions: int = DIMENSIONS) -> Self:
        return cls([], np.empty((0, dimensions), np.float32))

    def of(self, words: Sequence[str]) -> Floats:
        rows = np.array([self.rows.get(word, -1) for word in words], np.int64)
        vectors = np.empty((len(words), self.dimensions), np.float32)
        vectors[rows >= 0] = self.matrix[rows[rows >= 0]]
        for unknown in np.flatnonzero(rows < 0).tolist():
            noise = hashlib.shake_128(words[unknown].encode()).digest(self.dimensions)
            vectors[unknown] = np.frombuffer(noise, np.int8) / (BYTE_SPREAD * self.dimensions**0.5)
        return vectors

    def respelled(self, spell: Callable[[str], str]) -> Self:
        """The vectors under new spellings. Of words that become one, the first (commonest) wins."""
        rows: dict[str, int] = {}
        for word, row in self.rows.items():
            rows.setdefault(spell(word), row)
        return type(self)(list(rows), self.matrix[list(rows.values())])


class Windows(NamedTuple):
    """A window around every token of some sequences, which lie end to end from `starts`.

    `cells` has a row a window. A cell is 0 beyond a sequence's ends, or else 1 + a position in
    the distinct `tokens`. So a filter meets each distinct token once, and no padding at all.
    """

    tokens: list[str]
    cells: Ints
    starts: Ints

    @classmethod
    def over(cls, sequences: Sequence[Sequence[str]], width: int) -> Self:
        sequences = [sequence or [""] for sequence in sequences]
        tokens, numbers = numbered(chain.from_iterable(sequences))
        lengths = np.array(list(map(len, sequences)))
        places = np.arange(len(numbers)) + width * np.repeat(np.arange(len(lengths)) + 1, lengths)
        spaced = np.zeros(places[-1] + width + 1, np.int64)
        spaced[places] = 1 + numbers
        cells = spaced[places[:, None] + np.arange(width) - (width - 1) // 2]
        return cls(tokens, cells, lengths.cumsum() - lengths)
