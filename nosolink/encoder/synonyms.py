"""The training task: tell a name's synonym from the names that only look like it."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from nosolink.arrays import Ints
from nosolink.encoder.examples import Examples
from nosolink.encoder.tower import Tower

ANCHORS_PER_CONCEPT = 3
MENTION_REPEATS = 4
NEIGHBOURS = 32
NEGATIVES = 2
SHARPNESS = 20
SINGLES = False
AUGMENT = None
EXTRA = None
_CELL = 4096  # names among which neighbours are sought


class SynonymTask:
    """Softmax over cosines: each anchor's synonym against every other name in the batch."""

    def __init__(self, tower: Tower, examples: Examples) -> None:
        self.tower, self.examples = tower, examples
        anchors, _ = self._pairs(np.random.default_rng(0))
        self.steps = -(-len(anchors) // tower.batch_size)

    def _pairs(self, rng: np.random.Generator) -> tuple[Ints, Ints]:
        examples = self.examples
        anchors, positives = examples.draw_pairs(ANCHORS_PER_CONCEPT, rng)
        if not SINGLES:
            anchors, positives = anchors[anchors != positives], positives[anchors != positives]
        mentions = np.tile(examples.mentions, MENTION_REPEATS)
        names = examples.draw_names(examples.labels[mentions], rng)
        if EXTRA:
            a, p = EXTRA(examples, rng)
            mentions, names = np.concatenate([mentions, a]), np.concatenate([names, p])
        return np.concatenate([anchors, mentions]), np.concatenate([positives, names])

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        anchors, positives = self._pairs(rng)
        neighbours = self._neighbours(rng) if NEGATIVES else np.zeros((len(self.examples.keys),1),int)
        keys, labels = self.examples.keys, self.examples.labels
        for batch in np.array_split(rng.permutation(len(anchors)), self.steps):
            picks = rng.integers(NEIGHBOURS, size=(len(batch), NEGATIVES))
            names = np.concatenate([positives[batch], neighbours[anchors[batch, None], picks].flat])
            texts = [keys[i] for i in anchors[batch].tolist()]
            if AUGMENT:
                texts = AUGMENT(texts, rng)
            vectors = self.tower(texts + [keys[i] for i in names.tolist()])
            logits = (SHARPNESS * vectors[: len(batch)]) @ vectors[len(batch) :].T
            same = (labels[anchors[batch], None] == labels[names]) | (
                labels[positives[batch], None] == labels[names]
            )
            np.fill_diagonal(same, False)
            logits = logits.masked_fill_(torch.from_numpy(same).to(logits.device), -torch.inf)
            yield functional.cross_entropy(logits, torch.arange(len(batch), device=logits.device))

    def _neighbours(self, rng: np.random.Generator) -> Ints:
        """Each key's nearest keys of other concepts, within a cell around a random centre."""
        vectors = self.tower.embed(self.examples.keys)
        labels = torch.from_numpy(self.examples.labels).to(vectors.device)
        centres = vectors[rng.choice(len(vectors), 1 + len(vectors) // _CELL * 2, replace=False)]
        for _ in range(3):  # k-means
            cells = (vectors @ centres.T).argmax(1)
            centres = functional.normalize(torch.zeros_like(centres).index_add_(0, cells, vectors))
        neighbours = np.empty((len(vectors), NEIGHBOURS), np.int64)
        for cell in cells.unique():
            for rows in (cells == cell).nonzero()[:, 0].split(2 * _CELL):
                scores = vectors[rows] @ vectors[rows].T
                scores.masked_fill_(labels[rows, None] == labels[rows], -torch.inf)
                nearest = rows[scores.topk(min(NEIGHBOURS, len(rows))).indices].cpu().numpy()
                neighbours[rows.cpu()] = nearest[:, np.arange(NEIGHBOURS) % nearest.shape[1]]
        return neighbours
