"""Keys as sparse counts of words, and words as sparse counts of their character n-grams."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

HASHED = 16_384


def word_features(word: str) -> list[str]:
    """The word itself, then its 3- and 4-grams with boundary marks."""
    marked = f"<{word}>"
    grams = [marked[i : i + n] for n in (3, 4) for i in range(len(marked) - n + 1)]
    return [f"={word}", *grams]


def count_words(keys: Iterable[str]) -> tuple[list[str], "csr_array"]:
    """The distinct words, and a keys-by-words matrix.

    A row lists its words in alphabetical order, so that reorderings sum to the very same bits.
    """
    columns: dict[str, int] = {}
    rows = [[columns.setdefault(w, len(columns)) for w in sorted(key.split())] for key in keys]
    return list(columns), count_columns(rows, len(columns))


def count_features(words: Iterable[str], learned: Mapping[str, int]) -> "csr_array":
    """A words-by-features matrix. Features that were not learned hash into the last columns."""
    get, first = learned.get, len(learned)
    rows = [
        [
            column if (column := get(f)) is not None else first + zlib.crc32(f.encode()) % HASHED
            for f in word_features(word)
        ]
        for word in words
    ]
    return count_columns(rows, first + HASHED)


def count_columns(rows: Sequence[list[int]], width: int) -> "csr_array":
    from scipy.sparse import csr_array  # a tenth of a second that known names need not wait for

    starts = np.fromiter(accumulate(map(len, rows), initial=0), np.int32, len(rows) + 1)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))
