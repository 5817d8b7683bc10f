"""The n-gram encoder in torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch.nn import functional

from nosolink.encoder.features import BYTE_SPREAD, split_words, word_features
from nosolink.encoder.ngram import HASHED, NgramEncoder
from nosolink.encoder.tower import Tower

LEARNED = 49_152
DIMENSIONS = 256
DROPOUT = 0.25


def untrained(keys: Sequence[str], seed: int = 0) -> NgramEncoder:
    """Random vectors weighted by IDF, whose cosine approximates that of TF-IDF."""
    words, positions = split_words(keys)
    by_word = word_features(words)
    features, columns = np.unique(by_word.values, return_inverse=True)
    counts = np.bincount(columns, np.bincount(positions.values).repeat(np.diff(by_word.starts)))
    commonest = np.sort(np.argsort(-counts, kind="stable")[:LEARNED])
    features = features[commonest]
    idf = 1 + np.log((1 + len(keys)) / (1 + np.minimum(counts[commonest], len(keys))))
    idf /= idf.max() * DIMENSIONS**0.5
    vectors = np.random.default_rng(seed).standard_normal((len(features), DIMENSIONS))
    hashed = np.full(HASHED, idf.max() / BYTE_SPREAD)
    return NgramEncoder.quantized(features, vectors * idf[:, None], hashed)


class NgramTower(Tower):
    """Learns each feature's vector in units of its starting length, which stands in for IDF."""

    rate = 0.006
    batch_size = 1024

    def __init__(self, keys: Sequence[str], start: NgramEncoder | None, seed: int) -> None:
        super().__init__()
        start = start or untrained(keys, seed)
        self.features, self.rows = start.features, start.rows
        self.hashed_scales = start.scales[len(self.features) :]
        vectors = start.codes * start.scales[:, None]
        self.lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1e-6)
        table = torch.from_numpy(vectors / self.lengths[:, None])
        self.learned = torch.nn.Parameter(table[: len(self.features)].clone())
        self.hashed = torch.nn.Buffer(table[len(self.features) :].clone(), persistent=False)
        self.rng = np.random.default_rng(seed)

    def forward(self, keys: Sequence[str]) -> torch.Tensor:
        words, positions = split_words(keys)
        features = positions.matrix(len(words)) @ self.rows(words).matrix(len(self.lengths))
        features.data *= self.lengths[features.indices]
        if self.training:
            features.data *= self.rng.random(features.nnz) >= DROPOUT
        split = len(self.features)
        total = _SparseProduct.apply(self.learned, features[:, :split])
        return functional.normalize(total + _product(features[:, split:], self.hashed))

    def to_encoder(self) -> NgramEncoder:
        vectors = self.learned.detach().cpu().numpy() * self.lengths[: len(self.features), None]
        return NgramEncoder.quantized(self.features, vectors, self.hashed_scales)


def _product(sparse: csr_array, dense: torch.Tensor) -> torch.Tensor:
    columns, starts, weights = (
        torch.from_numpy(array).to(dense.device)
        for array in (sparse.indices, sparse.indptr, sparse.data)
    )
    return functional.embedding_bag(
        columns, dense, starts, mode="sum", per_sample_weights=weights, include_last_offset=True
    )


class _SparseProduct(torch.autograd.Function):
    """`embedding_bag` both ways: several times faster than its own backward pass."""

    @staticmethod
    def forward(ctx: Any, dense: torch.Tensor, sparse: csr_array) -> torch.Tensor:
        ctx.sparse = sparse
        return _product(sparse, dense.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return _product(ctx.sparse.T.tocsr(), gradients[0].contiguous()), None
