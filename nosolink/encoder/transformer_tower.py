"""Fine-tuning a transformer."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch.nn import functional

from nosolink.encoder.tower import Tower
from nosolink.encoder.transformer import TransformerEncoder
from nosolink.errors import NosolinkError

_GROUP = 64  # keys of like length that are padded together


class TransformerTower(Tower):
    """Learns every weight of a copy of the model."""

    rate = 5e-5
    batch_size = 64

    def __init__(self, keys: Sequence[str], start: TransformerEncoder | None, seed: int) -> None:
        super().__init__()
        if start is None:
            raise NosolinkError("a transformer is fine-tuned: name an encoder to start from")
        self.model = deepcopy(start.model)

    def forward(self, keys: Sequence[str]) -> torch.Tensor:
        distinct = sorted(dict.fromkeys(keys), key=len)
        groups = (distinct[i : i + _GROUP] for i in range(0, len(distinct), _GROUP))
        vectors = functional.normalize(torch.cat(list(map(self._encode, groups))))
        rows = {key: row for row, key in enumerate(distinct)}
        return vectors[[rows[key] for key in keys]]

    def _encode(self, keys: list[str]) -> torch.Tensor:
        features = {
            name: value.to(self.model.device) if torch.is_tensor(value) else value
            for name, value in self.model.preprocess(keys).items()
        }
        vectors: torch.Tensor = self.model(features)["sentence_embedding"]
        return vectors

    def to_encoder(self) -> TransformerEncoder:
        return TransformerEncoder(self.model)
