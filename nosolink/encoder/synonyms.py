"""The training task: tell a name's synonym from the names that only look like it."""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from nosolink.arrays import Ints
from nosolink.encoder.examples import Examples
from nosolink.encoder.tower import Tower

ANCHORS_PER_CONCEPT = 4
MENTION_REPEATS = 16
NEIGHBOURS = 32
SHARPNESS = 14
MODIFIED = 0.25  # the share of anchors that get a modifier
# Words that qualify a disease in prose without making it another one.
MODIFIERS = (
    "mild moderate severe serious marked extensive advanced fatal symptomatic significant "
    "acute chronic transient persistent recurrent progressive early late onset new bilateral "
    "sporadic inherited induced associated related experimental clinical possible human "
    "suspected metastatic refractory stage grade history attack "
    "patient case episode event symptom manifestation complication phenotype"
)
_CELL = 2048  # names among which neighbours are sought


class SynonymTask:
    """Softmax over cosines: each anchor's positive against every other name in the batch.

    The positive is a synonym or, once an epoch, a name of the anchor's parent: a mention that
    is narrower than any concept should land on the broad one, not on a sibling.
    """

    def __init__(self, tower: Tower, examples: Examples) -> None:
        self.tower, self.examples = tower, examples
        anchors, _ = self._pairs(np.random.default_rng(0))
        self.steps = -(-len(anchors) // tower.batch_size)

    def _pairs(self, rng: np.random.Generator) -> tuple[Ints, Ints]:
        examples = self.examples
        anchors, synonyms = examples.draw_pairs(ANCHORS_PER_CONCEPT, rng)
        mentions = np.tile(examples.mentions, MENTION_REPEATS)
        children, parents = examples.children_and_parents
        meant = np.concatenate([examples.labels[mentions], parents])
        return (
            np.concatenate([anchors, mentions, examples.draw_names(children, rng)]),
            np.concatenate([synonyms, examples.draw_names(meant, rng)]),
        )

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        anchors, positives = self._pairs(rng)
        negatives = self._neighbours(rng)[anchors, rng.integers(NEIGHBOURS, size=len(anchors))]
        keys, labels, modifiers = self.examples.keys, self.examples.labels, MODIFIERS.split()
        for batch in np.array_split(rng.permutation(len(anchors)), self.steps):
            names = np.concatenate([positives[batch], negatives[batch]])
            texts = [keys[i] for i in (*anchors[batch].tolist(), *names.tolist())]
            for i in np.flatnonzero(rng.random(len(batch)) < MODIFIED).tolist():
                texts[i] = f"{modifiers[rng.integers(len(modifiers))]} {texts[i]}"
            vectors = self.tower(texts)
            logits = (SHARPNESS * vectors[: len(batch)]) @ vectors[len(batch) :].T
            also_right = labels[anchors[batch], None] == labels[names]
            also_right |= labels[positives[batch], None] == labels[names]
            np.fill_diagonal(also_right, False)
            logits.masked_fill_(torch.from_numpy(also_right).to(logits.device), -torch.inf)
            yield functional.cross_entropy(logits, torch.arange(len(batch), device=logits.device))

    def _neighbours(self, rng: np.random.Generator) -> Ints:
        """Each key's nearest keys of other concepts, within a cell around a random centre."""
        vectors = self.tower.embed(self.examples.keys)
        labels = torch.from_numpy(self.examples.labels).to(vectors.device)
        seeds = rng.choice(len(vectors), 1 + len(vectors) // _CELL, replace=False)
        centres = vectors[torch.from_numpy(seeds)]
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
