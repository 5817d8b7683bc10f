"""Counts over an index's names and concepts, each worked out when it is first needed."""

from functools import cached_property

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.encoder.features import Lists
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.names import Names
from nosolink.indexer.rows import NameKind

PARENTS = 3  # of a concept's parents, that ranking looks at


class Statistics:
    """Arrays by word, by vector, by name and by concept. Lists of positions are padded with -1."""

    def __init__(self, concepts: ConceptTable, names: Names, words: list[str]) -> None:
        self._concepts, self._names, self._words = concepts, names, words
        self._size, self._firsts = len(concepts.lines), names.first_rows()

    @cached_property
    def vector_words(self) -> Ints:
        return self._names.words[self._firsts]

    @cached_property
    def word_weights(self) -> Floats:
        """How rare each word is among the vectors, from 0 to 1."""
        counts = np.bincount(self.vector_words[self.vector_words >= 0], minlength=len(self._words))
        rarity = 1 - np.log(np.maximum(counts, 1)) / np.log(len(self._firsts) + 20)
        return np.asarray(rarity, np.float32)

    @cached_property
    def shared(self) -> Bools:
        """Whether each vector belongs to more than one concept."""
        concepts = self._names.concepts
        lowest, highest = (f.reduceat(concepts, self._firsts) for f in (np.minimum, np.maximum))
        return np.asarray(lowest != highest)

    @cached_property
    def postings(self) -> Lists:
        """For each vector, one row for each of its concepts, ordered by the evidence for them."""
        names = self._names
        evidence = (-self.name_counts[names.concepts], names.kinds, -names.uses, names.joint)
        usual = names.kinds != NameKind.CORRECTION
        rows = np.lexsort((names.concepts, *evidence, usual, names.vectors))
        pairs = names.vectors[rows].astype(np.int64) * self._size + names.concepts[rows]
        rows = rows[np.sort(np.unique(pairs, return_index=True)[1])]
        return Lists(rows, names.vectors[rows].searchsorted(np.arange(len(self._firsts) + 1)))

    @cached_property
    def preferred(self) -> Ints:
        """The vector of each concept's preferred name."""
        names, vectors = self._names, np.zeros(self._size, np.int32)
        own = np.flatnonzero(names.kinds == NameKind.PREFERRED)
        vectors[names.concepts] = names.vectors  # for one whose preferred name is blank
        vectors[names.concepts[own]] = names.vectors[own]
        return vectors

    @cached_property
    def parents(self) -> Ints:
        return self._concepts.hierarchy.parents.padded(PARENTS)

    @cached_property
    def tiers(self) -> Ints:
        """MEDIC's tiers: 1 for a MeSH supplementary record, 2 for OMIM, and 0 for any other id."""
        ids = self._concepts.ids
        return np.array([id_.startswith("MESH:C") + 2 * id_.startswith("OMIM:") for id_ in ids])

    @cached_property
    def name_counts(self) -> Ints:
        return np.bincount(self._names.concepts, minlength=self._size)

    @cached_property
    def child_counts(self) -> Ints:
        return np.bincount(self._concepts.parents[1], minlength=self._size)

    @cached_property
    def use_counts(self) -> Ints:
        """How many articles of the corpus use each concept, summed over its names."""
        return np.bincount(self._names.concepts, self._names.uses, self._size).astype(np.int64)

    @cached_property
    def findable(self) -> int:
        """How many concepts have a name with a letter or digit in it."""
        return int(np.count_nonzero(self.name_counts))
