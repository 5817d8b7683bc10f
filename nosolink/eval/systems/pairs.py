"""The positive pairs that the two networks learn from."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Ints
from nosolink.data.concepts import Concept
from nosolink.eval.systems.base import LabelledText
from nosolink.eval.systems.ranking import NameTable
from nosolink.eval.systems.word_vectors import Tokens, tokenize


class Pairs(NamedTuple):
    """Texts, each with the row of a name that means the same."""

    anchors: Sequence[Tokens]
    positives: Ints


class PairTable(NameTable[Tokens]):
    """A name table that can make pairs. A row's label stands for the meaning that wins there."""

    def __init__(self, names: Iterable[LabelledText]) -> None:
        super().__init__(names, tokenize)
        meanings = [" ".join(c.id for c in names[0].concepts) for names in self.names]
        _, self.labels, self._sizes = np.unique(meanings, return_inverse=True, return_counts=True)
        self._by_label = self.labels.argsort(kind="stable")
        self._starts = self._sizes.cumsum() - self._sizes

    def synonyms(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """For each row a random one of its label, which may be itself."""
        labels = self.labels[rows]
        places: Ints = self._starts[labels] + rng.integers(self._sizes[labels])
        return self._by_label[places]

    def likest_names(self, mentions: Iterable[LabelledText]) -> Pairs:
        """Each mention of one concept, with that concept's name most like it by difflib's ratio."""
        rows = {key: row for row, key in enumerate(self.keys)}

        @cache
        def likest(text: str, concept: Concept) -> int:
            name = max(concept.names, key=lambda n: SequenceMatcher(None, text, n.lower()).ratio())
            return rows[tokenize(name)]

        singles = [(text.lower(), concepts[0]) for text, concepts in mentions if len(concepts) == 1]
        positives = np.array([likest(text, concept) for text, concept in singles], np.int64)
        return Pairs([tokenize(text) for text, _ in singles], positives)
