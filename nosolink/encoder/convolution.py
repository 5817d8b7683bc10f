"""A convolution over tokens with max pooling, in torch."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch.nn import functional

from nosolink.encoder.words import Windows, WordVectors


class Convolution(torch.nn.Module):
    """From sequences of tokens to each filter's strongest response, before any activation.

    The vectors of the `tuned` tokens are learned too; all others stay as they are.
    """

    def __init__(
        self, vectors: WordVectors, tuned: Iterable[str], filters: int, width: int
    ) -> None:
        super().__init__()
        self.vectors = vectors
        self.tuned = {token: row for row, token in enumerate(dict.fromkeys(tuned), 1)}
        self.changes = torch.nn.Embedding.from_pretrained(
            torch.zeros(1 + len(self.tuned), vectors.dimensions), freeze=False, padding_idx=0
        )
        shape = (vectors.dimensions, width, filters)
        self.filters = torch.nn.Parameter(torch.randn(shape) / vectors.dimensions**0.5)
        self.bias = torch.nn.Parameter(torch.zeros(filters))

    def forward(self, sequences: Sequence[Sequence[str]]) -> torch.Tensor:
        _, width, filters = self.filters.shape
        windows = Windows.over(sequences, width)
        vectors = functional.pad(self.look_up(windows.tokens), (0, 0, 1, 0))
        products = (vectors @ self.filters.flatten(1)).view(-1, filters)
        cells = torch.from_numpy(windows.cells * width + np.arange(width)).to(vectors.device)
        responses = functional.embedding_bag(cells, products, mode="sum")
        every = torch.arange(len(responses), device=vectors.device)
        starts = torch.from_numpy(windows.starts).to(vectors.device)
        return functional.embedding_bag(every, responses, starts, mode="max") + self.bias

    def look_up(self, tokens: Sequence[str]) -> torch.Tensor:
        rows = torch.tensor([self.tuned.get(token, 0) for token in tokens], device=self.bias.device)
        changes: torch.Tensor = self.changes(rows)
        return torch.from_numpy(self.vectors.of(tokens)).to(changes) + changes
