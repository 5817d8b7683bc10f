"""Known names: the keys that have one clear answer, and how far that answer can be trusted."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.indexer import Index
from nosolink.indexer.rows import NameKind

# What a known name's confidence goes by, and how many values each trait has.
TRAITS = {
    "kind": len(NameKind) + 1,  # the last is a corpus's composite
    "corpus_use": 4,
    "tier": 3,
    "further_words": 3,
    "shared_words": 2,
}
_PUBLISHED = ("MESH:", "OMIM:", "MONDO:", "DOID:", "EFO:", "NCIT:", "Orphanet:", "HP:")
_LARGE = 5000  # concepts


def name_traits(index: Index) -> Ints:
    """For each name, its cell in a table with an axis for each of `TRAITS`."""
    names, statistics = index.names, index.statistics
    composite = names.joint & (names.kinds != NameKind.CORRECTION)
    cell = (
        np.where(composite, len(NameKind), names.kinds),
        np.digitize(names.uses, [1, 2, 6]),
        statistics.tiers[names.concepts],
        np.add(names.words[:, 1] >= 0, names.words[:, 2] >= 0, dtype=int),
        statistics.shared[names.vectors],
    )
    return np.ravel_multi_index(cell, tuple(TRAITS.values()))


def own_rows(index: Index, rows: Ints) -> list[int]:
    """Those of the rows that come from a user's own vocabulary or corpus.

    A large, published vocabulary lists every acronym ever coined. A user's lists those in use.
    """
    names, ids = index.names, index.ids
    if len(ids) < _LARGE:
        return list(rows.tolist())
    facts = zip(
        rows.tolist(), names.concepts[rows].tolist(), names.uses[rows].tolist(), strict=True
    )
    return [row for row, c, uses in facts if uses or not ids[c].startswith(_PUBLISHED)]


class KnownNames(dict[str, int]):
    """The first known row of the name table, by key."""

    def __init__(self, index: Index, rates: Floats) -> None:
        """`rates` is how often a known name is right, by its traits."""
        names = index.names
        rows = np.flatnonzero(names.known)[::-1].tolist()
        super().__init__(zip(map(names.keys.__getitem__, rows), rows, strict=True))
        self.confidence: Callable[[int], float] = rates.take(name_traits(index)).item
        self.texts, self._index = names.texts, index
        by_key: dict[str, list[int]] = {}
        self.joint: dict[int, list[int]] = {}  # for a composite's row, the rows of all its parts
        for row in np.flatnonzero(names.joint).tolist():
            self.joint[row] = by_key.setdefault(names.keys[row], [])
            self.joint[row].append(row)

    @cached_property
    def acronyms(self) -> dict[str, int]:
        """The rows of the short forms that a user's own vocabulary gives to one concept alone."""
        names = self._index.names
        alone = names.short & ~self._index.statistics.shared[names.vectors] & (names.uses == 0)
        return {names.keys[row]: row for row in own_rows(self._index, np.flatnonzero(alone))}

    def single(self, key: str) -> int | None:
        """The row of a key that is known to mean one concept."""
        row = self.get(key)
        return None if row in self.joint else row
