"""The default encoder: a sum of vectors for each word and its character n-grams."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from nosolink.arrays import Floats, Ints, unit
from nosolink.data.text import sorted_words
from nosolink.encoder.base import Encoder
from nosolink.encoder.features import Lists, hashed, split_words, word_features

_HASH_BITS = 14
HASHED = 2**_HASH_BITS
_CHUNK = 65_536  # keys at a time, which bounds the memory of their words' vectors


def hashed_codes(dimensions: int) -> Ints:
    """Fixed random vectors for features that were never learned.

    They are not stored, so they come from a standard's output and not from a library's generator.
    """
    noise = hashlib.shake_128(b"nosolink").digest(HASHED * dimensions)
    return np.frombuffer(noise, np.int8).reshape(HASHED, dimensions)


class NgramEncoder(Encoder):
    """The learned `features` in sorted order, and a vector for each: int8 `codes` times a scale.

    A scale includes the feature's IDF. `scales` goes on past the learned features, to cover the
    hashed ones.
    """

    architecture = "ngram"

    def __init__(self, features: Ints, codes: Ints, scales: Floats) -> None:
        self.features, self.scales = features, scales
        self.codes = np.concatenate([codes, hashed_codes(codes.shape[1])])

    @classmethod
    def quantized(cls, features: Ints, vectors: Floats, hashed_scales: Floats) -> Self:
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
        codes = np.rint(vectors / scales[:, None]).astype(np.int8)
        return cls(features, codes, np.concatenate([scales, hashed_scales], dtype=np.float32))

    def canonical(self, key: str) -> str:
        return sorted_words(key)

    def encode_keys(self, keys: Sequence[str]) -> Floats:
        vectors = np.empty((len(keys), self.codes.shape[1]), np.float32)
        for start in range(0, len(keys), _CHUNK):
            words, positions = split_words(keys[start : start + _CHUNK])
            by_word = self.rows(words).sums(self.codes, self.scales)
            sums = positions.sums(by_word, np.ones(len(words), np.float32))
            vectors[start : start + _CHUNK] = unit(sums)
        return vectors

    def rows(self, words: Sequence[str]) -> Lists:
        """For each word, the rows of `codes` that its features have or hash to."""
        wanted, starts = word_features(words)
        rows = self.features.searchsorted(wanted)
        learned = self.features.take(rows, mode="clip") == wanted
        return Lists(
            np.where(learned, rows, len(self.features) + hashed(wanted, _HASH_BITS)), starts
        )

    def write(self, folder: Path) -> None:
        codes = self.codes[: len(self.features)]
        arrays = {"features": self.features, "codes": codes, "scales": self.scales}
        (folder / "weights.safetensors").write_bytes(save(arrays))

    @classmethod
    def read(cls, folder: Path) -> Self:
        arrays = load_file(folder / "weights.safetensors")
        return cls(arrays["features"], arrays["codes"], arrays["scales"])
