"""The small fitted networks behind ranking and confidence, run in numpy."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file, save

from nosolink.arrays import Floats
from nosolink.data.files import StrPath
from nosolink.resources import RANKER

_NETWORKS = ("candidates", "confidence", "readings")
_IN_CACHE = 256  # lists at a time


class Network(NamedTuple):
    """One hidden layer from features to a logit."""

    weights: Floats
    biases: Floats
    outputs: Floats
    offset: Floats

    def __call__(self, features: Floats) -> Floats:
        """From lists by options by features to lists by options.

        Each list is a product of its own: too small to wake BLAS's threads, which would compete
        with FAISS's, and rounded the same way in any batch.
        """
        if len(features) > _IN_CACHE:
            return np.concatenate([self(half) for half in np.array_split(features, 2)])
        hidden = features.astype(np.float64, order="C") @ self.weights
        hidden += self.biases
        logits = np.maximum(hidden, 0, out=hidden) @ self.outputs + self.offset
        return np.asarray(logits, np.float32)  # so that the last bits never break a tie


def probabilities(logits: Floats) -> Floats:
    """Softmax along the last axis, beside one more option at zero: that none is right."""
    odds = np.exp(np.minimum(logits, 30))
    return np.asarray(odds / (1 + odds.sum(axis=-1, keepdims=True)))


@dataclass(frozen=True)
class Model:
    """Networks that rank `candidates`, give the best one's `confidence`, and weigh `readings`.

    `settled` is how often a known name is right, by the kinds that `search.known` tells apart.
    """

    candidates: Network
    confidence: Network
    readings: Network
    settled: Floats

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return cls.load(RANKER)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        arrays = load_file(path)
        networks = {
            name: Network(*(arrays[f"{name}.{field}"] for field in Network._fields))
            for name in _NETWORKS
        }
        return cls(**networks, settled=arrays["settled"])

    def save(self, path: StrPath) -> None:
        arrays = {
            f"{name}.{field}": np.ascontiguousarray(array)
            for name in _NETWORKS
            for field, array in getattr(self, name)._asdict().items()
        }
        Path(path).write_bytes(save(arrays | {"settled": self.settled}))
