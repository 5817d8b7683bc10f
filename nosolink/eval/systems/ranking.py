"""Ranking every name of a vocabulary, with no shortlist."""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from nosolink.arrays import Floats
from nosolink.eval.systems.base import LabelledText, ScoredNames

_BLOCK = 128  # texts whose scores are in hand at a time


class NameTable[K: Hashable]:
    """Names under the distinct `keys` that a system sees them as.

    Scoring each key once saves work, and leaves ties between homonyms to the names' order.
    """

    def __init__(self, names: Iterable[LabelledText], key: Callable[[str], K]) -> None:
        groups: dict[K, list[LabelledText]] = {}
        for name in names:
            groups.setdefault(key(name.text), []).append(name)
        self.key, self.keys, self.names = key, list(groups), list(groups.values())

    def rank(
        self, texts: Sequence[str], score: Callable[[list[K]], Floats], top_k: int
    ) -> list[ScoredNames]:
        """`score` gives the keys of some texts a row each, with a column for each of `keys`."""
        keys = list(map(self.key, texts))
        blocks = (score(keys[start : start + _BLOCK]) for start in range(0, len(keys), _BLOCK))
        return [self._best(scores, top_k) for block in blocks for scores in block]

    def _best(self, scores: Floats, top_k: int) -> ScoredNames:
        ranking: ScoredNames = []
        found: set[str] = set()
        while len(found) < top_k and scores[best := int(scores.argmax())] > -np.inf:
            ranking += [(name, float(scores[best])) for name in self.names[best]]
            found.update(concept.id for name in self.names[best] for concept in name.concepts)
            scores[best] = -np.inf
        return ranking
