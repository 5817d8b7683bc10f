"""Word meaning from a pretrained sentence encoder, distilled into n-gram vectors."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn import functional

from nosolink.data.text import normalize
from nosolink.encoder.fitting import fit
from nosolink.encoder.ngram import NgramEncoder
from nosolink.encoder.ngram_tower import DIMENSIONS, NgramTower

TEACHER = "sentence-transformers/all-mpnet-base-v2"
_NAMES = 60_000
_BATCH = 2048


def lessons(keys: Sequence[str], prose: str) -> list[str]:
    """What the teacher is asked about: every word, and a sample of the short names."""
    words = set(normalize(prose).split()).union(*map(str.split, keys))
    names = [key for key in keys if 1 <= key.count(" ") <= 4]
    return sorted(words) + [
        names[i] for i in np.random.default_rng(0).permutation(len(names))[:_NAMES]
    ]


def teach(texts: list[str]) -> torch.Tensor:
    """The teacher's vectors, cut to our dimensions by PCA and half whitened."""
    from sentence_transformers import SentenceTransformer

    teacher = SentenceTransformer(TEACHER, model_kwargs={"dtype": torch.bfloat16})
    vectors = teacher.encode(texts, batch_size=256, convert_to_tensor=True, show_progress_bar=True)
    centred = functional.normalize(vectors.float().cpu())
    centred = centred - centred.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    return functional.normalize(centred @ (axes / variances.abs() ** 0.25)[:, -DIMENSIONS:])


class _Imitation:
    def __init__(self, tower: NgramTower, texts: list[str], targets: torch.Tensor) -> None:
        self.tower, self.texts, self.targets = tower, texts, targets
        self.steps = len(texts) // _BATCH

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        for batch in np.array_split(rng.permutation(len(self.texts)), self.steps):
            vectors = self.tower([self.texts[i] for i in batch])
            yield 1 - (vectors * self.targets[torch.from_numpy(batch)]).sum(1).mean()


def distil(keys: Sequence[str], texts: list[str], targets: torch.Tensor) -> NgramEncoder:
    """An encoder with the features of `keys`, whose vectors for `texts` follow the teacher's."""
    tower = NgramTower(keys, None, seed=0)
    fit(tower, _Imitation(tower, texts, targets), epochs=8, rate=0.02)
    return tower.to_encoder()
