"""The default encoder: a sum of vectors for each word and its character n-grams."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from nosolink.arrays import Floats, Ints, unit
from nosolink.encoder.base import Encoder
from nosolink.encoder.features import HASHED, count_features, count_words

_CHUNK = 8192  # keys at a time, which bounds the memory of their features' vectors


def hashed_codes(dimensions: int) -> Ints:
    """Fixed random vectors for features that were never learned.

    They are not stored, so they come from a standard's output and not from a library's generator.
    """
    noise = hashlib.shake_128(b"nosolink").digest(HASHED * dimensions)
    return np.frombuffer(noise, np.int8).reshape(HASHED, dimensions)


class NgramEncoder(Encoder):
    """Each feature's vector is its int8 `codes` times its scale, which includes its IDF.

    `scales` goes on past the learned features, to cover the hashed ones.
    """

    architecture = "ngram"

    def __init__(self, features: Sequence[str], codes: Ints, scales: Floats) -> None:
        self.features = {feature: row for row, feature in enumerate(features)}
        self.codes = np.concatenate([codes, hashed_codes(codes.shape[1])])
        self.scales = scales

    @classmethod
    def quantized(cls, features: Sequence[str], vectors: Floats, hashed_scales: Floats) -> Self:
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / 127
        codes = np.rint(vectors / scales[:, None]).astype(np.int8)
        return cls(features, codes, np.concatenate([scales, hashed_scales], dtype=np.float32))

    def canonical(self, key: str) -> str:
        return " ".join(sorted(key.split()))

    def encode_keys(self, keys: Sequence[str]) -> Floats:
        vectors = np.empty((len(keys), self.codes.shape[1]), np.float32)
        for start in range(0, len(keys), _CHUNK):
            words, counts = count_words(keys[start : start + _CHUNK])
            vectors[start : start + _CHUNK] = unit(counts @ self.encode_words(words))
        return vectors

    def encode_words(self, words: Sequence[str]) -> Floats:
        """One vector a word; its length is the word's weight."""
        features = count_features(words, self.features)
        used, columns = np.unique(features.indices, return_inverse=True)
        weights = (self.scales[features.indices], columns.astype(np.int32), features.indptr)
        compact = type(features)(weights, (len(words), len(used)))
        return np.asarray(compact @ self.codes[used].astype(np.float32))

    def write(self, folder: Path) -> None:
        (folder / "features.json").write_text(json.dumps(list(self.features)))
        arrays = {"codes": self.codes[: len(self.features)], "scales": self.scales}
        (folder / "weights.safetensors").write_bytes(save(arrays))

    @classmethod
    def read(cls, folder: Path) -> Self:
        arrays = load_file(folder / "weights.safetensors")
        features = json.loads((folder / "features.json").read_bytes())
        return cls(features, arrays["codes"], arrays["scales"])
