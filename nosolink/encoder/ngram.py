"""The default encoder: a sum of vectors for each word and its character n-grams."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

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
        self.features, self._learned, self.scales = features, codes, scales

    @cached_property
    def codes(self) -> Ints:
        """The learned codes, then the hashed ones. Known names are linked without them."""
        codes = np.concatenate([self._learned, hashed_codes(self._learned.shape[1])])
        self._learned = codes[: len(self.features)]
        return codes

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "codes"}

    @classmethod
    def quantized(cls, features: Ints, vectors: Floats, hashed_scales: Floats) -> Self:
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
        codes = np.rint(vectors / scales[:, None]).astype(np.int8)
        return cls(features, codes, np.concatenate([scales, hashed_scales], dtype=np.float32))

    def canonical(self, key: str) -> str:
        return sorted_words(key)

    def encode_keys(self, keys: Sequence[str]) -> Floats:
        if len(keys) > _CHUNK:
            chunks = (keys[start : start + _CHUNK] for start in range(0, len(keys), _CHUNK))
            return np.concatenate(list(map(self.encode_keys, chunks)))
        words, positions = split_words(keys)
        by_word = self.rows(words).sums(self.codes, self.scales)
        return unit(positions.sums(by_word, np.ones(len(words), np.float32)))

    def rows(self, words: Sequence[str]) -> Lists:
        """For each word, the rows of `codes` that its features have or hash to."""
        wanted, starts = word_features(words)
        rows = self.features.searchsorted(wanted)
        learned = self.features.take(rows, mode="clip") == wanted
        return Lists(
            np.where(learned, rows, len(self.features) + hashed(wanted, _HASH_BITS)), starts
        )

    def write(self, folder: Path) -> None:
        arrays = {"features": self.features, "codes": self._learned, "scales": self.scales}
        (folder / "weights.safetensors").write_bytes(save(arrays))

    @classmethod
    def read(cls, folder: Path) -> Self:
        arrays = load_file(folder / "weights.safetensors")
        return cls(arrays["features"], arrays["codes"], arrays["scales"])
