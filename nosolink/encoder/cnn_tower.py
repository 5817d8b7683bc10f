"""The CNN encoder in torch."""

from collections.abc import Sequence

import torch
from torch.nn import functional

from nosolink.encoder.cnn import CnnEncoder
from nosolink.encoder.convolution import Convolution
from nosolink.encoder.tower import Tower
from nosolink.encoder.words import WordVectors


class CnnTower(Tower):
    """Learns the filters, and the vector of every word in the training keys."""

    rate = 0.003
    batch_size = 256

    def __init__(self, keys: Sequence[str], start: CnnEncoder | None, seed: int) -> None:
        super().__init__()
        start = start or CnnEncoder.untrained(WordVectors.empty(), seed)
        _, width, filters = start.filters.shape
        words = (word for key in keys for word in key.split())
        self.convolution = Convolution(start.vectors, words, filters, width)
        self.convolution.filters.data = torch.tensor(start.filters)
        self.convolution.bias.data = torch.tensor(start.bias)

    def forward(self, keys: Sequence[str]) -> torch.Tensor:
        return functional.normalize(self.convolution([key.split() for key in keys]).relu())

    def to_encoder(self) -> CnnEncoder:
        layer = self.convolution
        words = list(layer.vectors.rows | layer.tuned)
        matrix, filters, bias = (
            tensor.numpy(force=True) for tensor in (layer.look_up(words), layer.filters, layer.bias)
        )
        return CnnEncoder(WordVectors(words, matrix), filters, bias)
