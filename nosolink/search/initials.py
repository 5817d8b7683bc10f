"""Candidates for a short form that nothing defines, from the initials of names."""

from itertools import islice

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.encoder.features import pack_letters
from nosolink.indexer.nearest import Hits, Nearest
from nosolink.indexer.rows import NameKind

_LIKELIEST = 3  # concepts that a short form takes


class Initials:
    """The names of several words by their initials, and among those by their concept's renown."""

    def __init__(self, nearest: Nearest) -> None:
        self._nearest, self._names = nearest, nearest.index.names
        names, counts = self._names, nearest.index.statistics
        codes = packed_initials(nearest.index.words, names.words)
        renown = (counts.name_counts + 2 * counts.child_counts) * (1 + counts.use_counts)
        renown = renown[names.concepts] * np.where(names.kinds <= NameKind.PREFERRED, 4, 1)
        self._rows = np.lexsort((names.kinds, names.concepts, -renown, codes))
        self._codes, self._concepts = codes[self._rows], names.concepts[self._rows]

    def add(self, key: str, vector: Floats, hits: Hits) -> list[int]:
        """Put the likeliest concepts with a name of these initials last among one query's hits.

        Returns, for each hit with such a name, how many concepts share the initials.
        """
        code = pack_letters([key.replace(" ", "")])[0]
        start, end = self._codes.searchsorted(code), self._codes.searchsorted(code, "right")
        concepts, concept_of = self._concepts[start:end].tolist(), self._names.concepts.item
        sharing = dict.fromkeys(concepts)
        met = [concept_of(row) for row in hits.names.tolist() if row >= 0]
        if new := [start + concepts.index(c) for c in islice(sharing, _LIKELIEST) if c not in met]:
            last, rows = slice(-len(new), None), self._rows[new]
            hits.names[last], hits.counts[last] = rows, 0
            hits.scores[last] = self._nearest.score(vector[None], self._names.vectors[rows][None])
        return [len(sharing) * (concept_of(row) in sharing) for row in hits.names.tolist()]


def packed_initials(words: list[str], keys: Ints) -> Ints:
    """What `pack_letters` makes of each key's initials, with numbers whole. One word has none."""
    pieces = [word if word.isdigit() else word[0] for word in words]
    codes = np.append(pack_letters(pieces), 0)
    bits = np.array([8 * len(piece.encode()) for piece in pieces] + [0])
    packed, filled = np.zeros((2, len(keys)), np.int64)
    for column in keys.T:
        packed |= codes[column] << filled  # numpy shifts anything past 63 bits to zero
        filled += bits[column]
    return np.where(keys[:, 1] >= 0, packed, 0)
