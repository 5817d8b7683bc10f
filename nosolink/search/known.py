"""Known names: keys that are answered by looking them up."""

from collections.abc import Callable

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.indexer import Index
from nosolink.indexer.rows import Source

# A name's source (the last is "joint"), its uses in a corpus, its id's tier, its length in words,
# and whether its words have other meanings too.
KINDS = (len(Source) + 1, 4, 3, 3, 2)


def name_kinds(index: Index) -> Ints:
    """For each name, its cell in a table of shape `KINDS`."""
    names, profile = index.names, index.profile
    joint = names.joint & (names.sources != Source.CORRECTION)
    cell = (
        np.where(joint, len(Source), names.sources),
        np.digitize(names.uses, [1, 2, 6]),
        profile.kinds[names.concepts],
        (profile.vector_words[:, 1:3] >= 0).sum(axis=1)[names.vectors],
        (np.diff(profile.posting_starts) > 1)[names.vectors],
    )
    return np.ravel_multi_index(cell, KINDS)


class KnownNames(dict[str, int]):
    """The first settled row of the name table, by key."""

    def __init__(self, index: Index, rates: Floats) -> None:
        """`rates` is how often each of the `KINDS` of name is right."""
        names = index.names
        rows = np.flatnonzero(names.settled)[::-1].tolist()
        super().__init__(zip(map(names.keys.__getitem__, rows), rows, strict=True))
        self.confidence: Callable[[int], float] = rates.take(name_kinds(index)).item
        self.texts = names.texts
        by_key: dict[str, list[int]] = {}
        self._joint: dict[int, list[int]] = {}
        for row in np.flatnonzero(names.joint).tolist():
            self._joint[row] = by_key.setdefault(names.keys[row], [])
            self._joint[row].append(row)

    def answer(self, row: int) -> list[int]:
        """The rows that answer together with this one: more than one for a known composite."""
        return self._joint.get(row) or [row]

    def single(self, key: str) -> int | None:
        """The row of a key that is known to mean one concept."""
        row = self.get(key)
        return None if row in self._joint else row
