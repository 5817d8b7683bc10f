"""The trainable side of an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch

from nosolink.encoder.base import Encoder


class Tower(torch.nn.Module, ABC):
    """A torch module from keys to unit vectors, and the settings that it trains well with."""

    rate: float
    batch_size: int

    @abstractmethod
    def forward(self, keys: Sequence[str]) -> torch.Tensor: ...

    @abstractmethod
    def to_encoder(self) -> Encoder: ...

    @torch.no_grad()
    def embed(self, keys: Sequence[str]) -> torch.Tensor:
        """Vectors for many keys, without dropout or gradients."""
        training, size = self.training, 8 * self.batch_size
        self.eval()
        vectors = torch.cat([self(keys[i : i + size]) for i in range(0, len(keys), size)])
        self.train(training)
        return vectors
