"""What the two networks share: encoding every name, and training with early stopping."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from nosolink.data.documents import Document
from nosolink.encoder.fitting import Task, fit
from nosolink.eval.evaluation import score
from nosolink.eval.systems.options import Positive
from nosolink.eval.systems.word_vectors import Tokens, WordVectorSystem

_CHUNK = 1024  # texts encoded at a time


class NetworkSystem(WordVectorSystem):
    """Scores a mention against the `encoded` names."""

    @dataclass(frozen=True)
    class Options(WordVectorSystem.Options):
        dev: Path | None = None  # annotated articles that choose the epoch
        epochs: int = 10
        patience: Positive = 3
        tune_vectors: bool = True

    network: torch.nn.Module
    encoded: torch.Tensor

    @abstractmethod
    def encode_names(self) -> None:
        """Bring `encoded` up to date with the network."""

    def train(self, task: Task, epochs: int, rate: float, development: Sequence[Document]) -> None:
        """Fit the network, and keep the epoch that links `development` best if there is any."""

        def accuracy() -> float:
            self.encode_names()
            links = self.link_documents(development)
            return score(development, links, self.vocabulary).exact_set

        fit(
            self.network,
            task,
            epochs=epochs,
            rate=rate,
            seed=self.options.seed,
            score=accuracy if development else None,
            patience=self.options.patience,
        )


@torch.no_grad()
def encode_all(
    encode: Callable[[Sequence[Tokens]], torch.Tensor], keys: Sequence[Tokens]
) -> torch.Tensor:
    return torch.cat([encode(keys[i : i + _CHUNK]) for i in range(0, len(keys), _CHUNK)])
