"""What a finder knows of words. It carries this itself, so no later encoder can spoil it."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import Self

import numpy as np

from nosolink.arrays import Floats, Ints, unit
from nosolink.encoder.features import Lists, hashed, word_features
from nosolink.encoder.ngram import NgramEncoder
from nosolink.finder.tokens import Gap, Tokens

DIMENSIONS = 64
NUMBERS = DIMENSIONS + 3
_MOST_TRAITS = 13_000
_RAREST_TRAIT = 4
_REPEATS = re.compile(r"(.)\1\1+")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class WordTable:
    """An encoder's n-gram `features` with short vectors, which are `codes` times `scales`.

    Those have a last row of zeros, for other n-grams. `odds` holds a lexicon's hashed weights, and
    `traits` the digests of the words, endings and shapes that the network has a vector for.
    """

    features: Ints
    codes: Ints
    scales: Floats
    odds: Ints
    traits: Ints

    @classmethod
    def of(cls, encoder: NgramEncoder, odds: Ints, tokens: Tokens) -> Self:
        """Keep the directions in which the words of these tokens differ most."""
        vectors = encoder.encode_keys(sorted({key for key in tokens.keys if key.isalpha()}))
        axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
        learned = len(encoder.features)
        rows = (encoder.codes[:learned] * encoder.scales[:learned, None]) @ axes
        rows = np.pad(rows, ((0, 1), (0, DIMENSIONS - rows.shape[1])))
        scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / 127
        codes = np.rint(rows / scales[:, None]).astype(np.int8)
        counts: Counter[int] = Counter()
        for word, count in zip(tokens.words, np.bincount(tokens.ids).tolist(), strict=True):
            counts.update(dict.fromkeys(_traits(word), count))
        common = (trait for trait, n in counts.most_common(_MOST_TRAITS) if n >= _RAREST_TRAIT)
        traits = sorted({0, *common})  # never empty
        return cls(encoder.features, codes, scales, odds, np.array(traits, np.uint32))

    def numbers(self, keys: Sequence[str]) -> Floats:
        """For each word: its vector's direction and length, and its odds in and ending a name."""
        words = [key.replace(" ", "") or "_" for key in keys]
        grams = word_features(words)
        sums = Lists(_rows(self.features, grams.values), grams.starts).sums(self.codes, self.scales)
        lengths = np.log1p(np.linalg.norm(sums, axis=1)) / 2
        odds = map(self._odds, (grams, word_features([word.upper() for word in words])))
        return np.column_stack([3 * unit(sums), lengths, *odds]).astype(np.float32)

    def trait_rows(self, words: Sequence[str]) -> Ints:
        """For each word, the rows of its traits. One that is unknown has the row after the last."""
        digests = np.fromiter(chain.from_iterable(map(_traits, words)), np.uint32)
        return _rows(self.traits, digests).reshape(len(words), -1)

    def _odds(self, grams: Lists) -> Floats:
        weights = self.odds[hashed(grams.values, len(self.odds).bit_length() - 1)]
        return np.asarray(np.arcsinh(np.add.reduceat(weights, grams.starts[:-1], dtype=int) / 64))


def genres(numbers: Floats, tokens: Tokens) -> Floats:
    """For each sentence, the mean word of its paragraph, which tells a note from an abstract."""
    bounds = np.append((tokens.gaps == Gap.PARAGRAPH).nonzero()[0], len(tokens)).tolist()
    means = [numbers[tokens.ids[first:end]].mean(axis=0) for first, end in pairwise(bounds)]
    return np.asarray(4 * np.array(means)[tokens.paragraphs])


def _rows(table: Ints, wanted: Ints) -> Ints:
    rows = table.searchsorted(wanted)
    return np.where(table.take(rows, mode="clip") == wanted, rows, len(table))


@lru_cache(maxsize=2**16)
def _traits(word: str) -> tuple[int, ...]:
    """Digests of the word itself, its ending and its shape."""
    plain = _DIGIT.sub("0", word)
    shape = "".join(["A" if c.isupper() else "a" if c.isalpha() else c for c in plain])
    shape = _REPEATS.sub(r"\1\1", shape) + "+" * (len(word) > 5)
    named = (f"w{plain.lower()}", f"e{plain[-3:].lower()}", f"s{shape}")
    return tuple([zlib.crc32(trait.encode(errors="replace")) for trait in named])
