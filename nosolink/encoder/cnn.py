"""Chang's word-level CNN, compared by cosine alone."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from nosolink.arrays import Floats, unit
from nosolink.encoder.base import Encoder
from nosolink.encoder.words import Windows, WordVectors

FILTERS = 150
WIDTH = 3
_CHUNK = 1024  # keys at a time


class CnnEncoder(Encoder):
    """Each filter's strongest response, after ReLU. `filters` is dimensions by width by number."""

    architecture = "cnn"

    def __init__(self, vectors: WordVectors, filters: Floats, bias: Floats) -> None:
        self.vectors, self.filters, self.bias = vectors, filters, bias

    @classmethod
    def untrained(cls, vectors: WordVectors, seed: int = 0) -> Self:
        """Random filters over vectors whose words are keys."""
        shape = (vectors.dimensions, WIDTH, FILTERS)
        filters = (
            np.random.default_rng(seed).standard_normal(shape, np.float32) / vectors.dimensions**0.5
        )
        return cls(vectors, filters, np.zeros(FILTERS, np.float32))

    def encode_keys(self, keys: Sequence[str]) -> Floats:
        _, width, count = self.filters.shape
        encoded = np.empty((len(keys), count), np.float32)
        for start in range(0, len(keys), _CHUNK):
            windows = Windows.over([key.split() for key in keys[start : start + _CHUNK]], width)
            vectors = np.pad(self.vectors.of(windows.tokens), ((1, 0), (0, 0)))
            responses = np.tensordot(vectors, self.filters, 1)[windows.cells, range(width)].sum(1)
            strongest = np.maximum.reduceat(responses, windows.starts)
            encoded[start : start + _CHUNK] = unit(np.maximum(strongest + self.bias, 0))
        return encoded

    def write(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(list(self.vectors.rows)))
        arrays = {"vectors": self.vectors.matrix, "filters": self.filters, "bias": self.bias}
        (folder / "weights.safetensors").write_bytes(save(arrays))

    @classmethod
    def read(cls, folder: Path) -> Self:
        arrays = load_file(folder / "weights.safetensors")
        words = json.loads((folder / "words.json").read_bytes())
        return cls(WordVectors(words, arrays["vectors"]), arrays["filters"], arrays["bias"])
