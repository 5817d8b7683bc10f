"""General knowledge of biomedical words: which exist, and whether a phrase sounds like a disease.

Nearness cannot tell that: "insulin" is close to "insulinoma".
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Self

import numpy as np
from safetensors.numpy import load_file, save_file

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.files import StrPath
from nosolink.encoder.features import count_columns, word_features
from nosolink.resources import LEXICON

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BUCKETS = 2**20
STEP = 1 / 32  # what one unit of an int8 weight is worth


@dataclass(frozen=True)
class Lexicon:
    """Correctly spelled `words`, and two ways to tell a disease from a drug, gene or species.

    `others` holds the sorted digests of such things' names. `weights` belong to a logistic
    regression on hashed features, for the names that no list has.
    """

    words: frozenset[str]
    others: Ints
    weights: Ints

    @classmethod
    @cache
    def shipped(cls) -> Self:
        arrays = load_file(LEXICON)
        words = frozenset(arrays["words"].tobytes().decode().split())
        return cls(words, arrays["others"], arrays["weights"])

    def save(self, path: StrPath) -> None:
        words = np.frombuffer(" ".join(sorted(self.words)).encode(), np.uint8)
        save_file({"words": words, "others": self.others, "weights": self.weights}, str(path))

    def lists(self, keys: Sequence[str]) -> Bools:
        """Whether each key is the name of something other than a disease."""
        wanted = digests(keys)
        return np.asarray(self.others.take(self.others.searchsorted(wanted), mode="clip") == wanted)

    def disease_odds(self, keys: Sequence[str]) -> Floats:
        """The log odds that each key names a disease."""
        terms, features = design(keys)
        by_term = np.add.reduceat(self.weights[features.indices], features.indptr[:-1], dtype=int)
        return np.asarray(terms @ (by_term * STEP))


def digests(keys: Iterable[str]) -> Ints:
    return np.array([zlib.crc32(key.encode()) for key in keys], np.uint32)


def design(keys: Sequence[str]) -> tuple["csr_array", "csr_array"]:
    """Two matrices, keys by terms and terms by buckets, whose product is the regression's input.

    Beside its words, a key's terms are the whole of it and its last word, which is usually the
    head: "tumor necrosis factor" is a factor.
    """
    columns: dict[str, int] = {}
    rows = [
        [
            columns.setdefault(term, len(columns))
            for term in (*key.split(), f"^{key}", f"${key.rpartition(' ')[2]}")
        ]
        for key in keys
    ]
    buckets = [
        [zlib.crc32(term.encode()) % BUCKETS] * 3
        if term[0] in "^$"
        else [zlib.crc32(feature.encode()) % BUCKETS for feature in word_features(term)]
        for term in columns
    ]
    terms = count_columns(rows, len(columns))
    sizes = np.diff(terms.indptr)
    terms.data /= np.sqrt(sizes, dtype=np.float32).repeat(sizes)
    return terms, count_columns(buckets, BUCKETS)
