"""Fit a network that picks one of several options, or none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from nosolink.arrays import Bools, Floats
from nosolink.encoder.fitting import fit
from nosolink.search.model import Evidence, Network

_BATCH = 512


@dataclass(frozen=True)
class Quiz:
    """Lists of options, padded to one length: which are `present`, and which are `right`."""

    evidence: Evidence
    present: Bools
    right: Bools
    weights: Floats


class _ListTask:
    def __init__(self, module: torch.nn.Module, lists: Quiz, features: Floats, decay: float):
        self.module, self.decay, self.steps = module, decay, 100
        self.chances = lists.weights / lists.weights.sum()
        self.features = torch.from_numpy(features.astype(np.float32))
        self.present = torch.from_numpy(lists.present)
        right = lists.right & lists.present
        self.right = torch.from_numpy(np.column_stack([right, ~right.any(axis=1)]))

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        batches = rng.choice(len(self.chances), (self.steps, _BATCH), p=self.chances)
        for batch in torch.from_numpy(batches):
            logits = self.module(self.features[batch])[..., 0].masked_fill(
                ~self.present[batch], -30
            )
            logits = torch.nn.functional.pad(logits, (0, 1))
            loss = logits.logsumexp(1) - logits.masked_fill(~self.right[batch], -1e4).logsumexp(1)
            size = sum(
                weights.square().sum() for weights in self.module.parameters() if weights.ndim > 1
            )
            yield loss.mean() + self.decay * size


def fit_network(
    quizzes: Sequence[Quiz], *, hidden: int, decay: float, members: int = 3, epochs: int = 20
) -> Network:
    """The mean of a few small networks, which is one wider network. It takes raw features."""
    evidence, *arrays = zip(*(vars(quiz).values() for quiz in quizzes), strict=True)
    features = np.concatenate([some.values for some in evidence])
    lists = Quiz(Evidence(evidence[0].names, features), *map(np.concatenate, arrays))
    flat = features[lists.present].astype(np.float64)
    mean, spread = flat.mean(axis=0), flat.std(axis=0) + 0.02
    fitted = []
    for seed in range(members):
        torch.manual_seed(seed)
        module = torch.nn.Sequential(
            torch.nn.Linear(len(mean), hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, 1)
        )
        task = _ListTask(module, lists, (features - mean) / spread, decay)
        fit(module, task, epochs=epochs, rate=0.01, seed=seed)
        fitted.append([weights.detach().double().numpy() for weights in module.parameters()])
    first, biases, outputs, offsets = zip(*fitted, strict=True)
    weights = np.concatenate(first).T / spread[:, None]
    return Network(
        lists.evidence.names,
        np.ascontiguousarray(weights),
        np.concatenate(biases) - mean @ weights,
        np.concatenate(outputs, axis=1)[0] / members,
        np.mean(offsets, axis=0),
    )
