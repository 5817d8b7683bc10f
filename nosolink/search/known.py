"""Known names: keys that are answered by looking them up."""

import numpy as np

from nosolink.arrays import Ints
from nosolink.indexer import Index
from nosolink.indexer.names import Source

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

    def __init__(self, index: Index) -> None:
        self._names = names = index.names
        rows = np.flatnonzero(names.settled)[::-1].tolist()
        super().__init__(zip(map(names.keys.__getitem__, rows), rows, strict=True))
        self._joint: dict[str, list[int]] = {}
        for row in np.flatnonzero(names.joint).tolist():
            self._joint.setdefault(names.keys[row], []).append(row)

    def answer(self, row: int) -> list[int]:
        """The rows that answer together with this one: more than one for a known composite."""
        return self._joint[self._names.keys[row]] if self._names.joint[row] else [row]

    def single(self, key: str) -> int | None:
        """The row of a key that is known to mean one concept."""
        row = self.get(key)
        return None if key in self._joint and self._names.joint[row] else row
