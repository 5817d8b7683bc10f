"""Word meaning from a pretrained sentence encoder, distilled into n-gram vectors."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from nosolink.data.text import normalize
from nosolink.encoder.fitting import fit
from nosolink.encoder.ngram import NgramEncoder
from nosolink.encoder.ngram_tower import DIMENSIONS, NgramTower

TEACHER = "sentence-transformers/all-mpnet-base-v2"
_NAMES = 60_000
_LONGEST = 22  # characters; longer names would take most of the teacher's time
_BATCH = 2048
_KEPT_EVERY = 10_000  # texts


def lessons(keys: Sequence[str], prose: str) -> list[str]:
    """What the teacher is asked about: every word, and a sample of the short names.

    The sample goes by checksum, so that most of it outlasts a change in the names.
    """
    words = set(normalize(prose).split()).union(*map(str.split, keys))
    names = [key for key in keys if 1 <= key.count(" ") <= 4]
    sample = sorted(names, key=lambda name: zlib.crc32(name.encode()))[:_NAMES]
    return sorted(words) + [name for name in sample if len(name) <= _LONGEST]


def teach(texts: list[str], folder: Path) -> torch.Tensor:
    """The teacher's vectors, cut to our dimensions by PCA and half whitened."""
    centred = functional.normalize(answers(texts, folder).float())
    centred = centred - centred.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    return functional.normalize(centred @ (axes / variances.abs() ** 0.25)[:, -DIMENSIONS:])


def answers(texts: list[str], folder: Path) -> torch.Tensor:
    """The teacher's vectors. They take minutes, so `folder` keeps each text's."""
    folder.mkdir(parents=True, exist_ok=True)
    known: dict[str, torch.Tensor] = {}
    for path in sorted(folder.glob("*.safetensors")):
        kept = load_file(path)
        known.update(zip(json.loads(kept["texts"].numpy().tobytes()), kept["vectors"], strict=True))
    for batch in batched(sorted(set(texts) - set(known), key=len), _KEPT_EVERY, strict=False):
        vectors, listed = _ask(list(batch)), json.dumps(batch).encode()
        packed = torch.frombuffer(bytearray(listed), dtype=torch.uint8)
        path = folder / f"{hashlib.sha256(listed).hexdigest()[:16]}.partial"
        save_file({"texts": packed, "vectors": vectors}, path)
        path.replace(path.with_suffix(".safetensors"))
        known.update(zip(batch, vectors, strict=True))
    return torch.stack([known[text] for text in texts])


def _ask(texts: list[str]) -> torch.Tensor:
    from sentence_transformers import SentenceTransformer

    teacher = SentenceTransformer(TEACHER)
    vectors = teacher.encode(texts, batch_size=256, convert_to_tensor=True, show_progress_bar=True)
    return torch.as_tensor(vectors).cpu().half()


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
