"""The small fitted networks behind ranking and confidence, and the evidence that they read."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.files import StrPath
from nosolink.errors import NosolinkError
from nosolink.resources import RANKER

_NETWORKS = ("candidates", "confidence", "splits")
_ARRAYS = ("weights", "biases", "outputs", "offset")
_IN_CACHE = 256  # lists at a time

type Columns = dict[str, Floats | Ints | Bools | float]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Named features. The last axis of `values` has one place for each name."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, columns: Columns, shape: tuple[int, ...]) -> Self:
        """Each column is broadcast to the shape."""
        values = np.empty((len(columns), *shape), np.float32)
        for i, column in enumerate(columns.values()):
            values[i] = column
        return cls(tuple(columns), values.transpose(*range(1, values.ndim), 0))

    def __getitem__(self, name: str) -> Floats:
        return self.values[..., self.names.index(name)]

    def __add__(self, other: Self) -> Self:
        return type(self)(self.names + other.names, np.concatenate([self.values, other.values], -1))

    def at(self, *place: int) -> dict[str, float]:
        values = self.values[place].astype(float).round(4).tolist()
        return dict(zip(self.names, values, strict=True))


@dataclass(frozen=True)
class Network:
    """One hidden layer from the `features` that it was fitted on to a logit."""

    features: tuple[str, ...]
    weights: Floats
    biases: Floats
    outputs: Floats
    offset: Floats

    def __call__(self, evidence: Evidence) -> Floats:
        """From lists by options by features to lists by options."""
        if evidence.names != self.features:
            differing = sorted(set(evidence.names) ^ set(self.features)) or ["their order"]
            raise NosolinkError(
                f"the ranker was fitted on other features than these ({', '.join(differing)}); "
                "fit it again"
            )
        return self._logits(evidence.values)

    def _logits(self, values: Floats) -> Floats:
        """Each list is a product of its own, and so is rounded the same way in any batch.

        That is also too small to wake BLAS's threads, which would compete with FAISS's.
        """
        if len(values) > _IN_CACHE:
            return np.concatenate([self._logits(half) for half in np.array_split(values, 2)])
        hidden = values.astype(np.float64, order="C") @ self.weights
        hidden += self.biases
        logits = np.maximum(hidden, 0, out=hidden) @ self.outputs + self.offset
        return np.asarray(logits, np.float32)  # so that the last bits never break a tie


def probabilities(logits: Floats) -> Floats:
    """Softmax along the last axis, beside one more option at zero: that none is right."""
    odds = np.exp(np.minimum(logits, 30))
    return np.asarray(odds / (1 + odds.sum(axis=-1, keepdims=True)))


type Judge = Callable[[Evidence], Floats]


@dataclass(frozen=True)
class Model:
    """Networks that rank `candidates`, give the best one's `confidence`, and weigh `splits`.

    `known_rates` is how often a known name is right, by its traits in `search.known`.
    """

    candidates: Judge
    confidence: Judge
    splits: Judge
    known_rates: Floats

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return cls.load(RANKER)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with safe_open(path, "numpy") as file:
            features = json.loads(file.metadata()["features"])
            networks: dict[str, Any] = {
                name: Network(
                    tuple(features[name]), *(file.get_tensor(f"{name}.{a}") for a in _ARRAYS)
                )
                for name in _NETWORKS
            }
            return cls(**networks, known_rates=file.get_tensor("known_rates"))

    def save(self, path: StrPath) -> None:
        networks = {name: getattr(self, name) for name in _NETWORKS}
        arrays = {
            f"{name}.{array}": np.ascontiguousarray(getattr(network, array))
            for name, network in networks.items()
            for array in _ARRAYS
        }
        features = json.dumps({name: network.features for name, network in networks.items()})
        packed = save(arrays | {"known_rates": self.known_rates}, {"features": features})
        Path(path).write_bytes(packed)
