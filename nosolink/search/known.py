"""Known names: keys that are answered by looking them up."""

import numpy as np

from nosolink.arrays import Ints
from nosolink.indexer import Index
from nosolink.indexer.names import Source

KINDS = (len(Source) + 1, 3, 3)


def name_kinds(index: Index) -> Ints:
    """For each name, a cell in a table of shape `KINDS`: its source, its uses, its id's tier."""
    names = index.names
    sources = np.where(
        names.joint & (names.sources != Source.CORRECTION), len(Source), names.sources
    )
    uses = np.digitize(names.uses, [1, 3])
    return np.ravel_multi_index((sources, uses, index.profile.kinds[names.concepts]), KINDS)


class KnownNames(dict[str, int]):
    """The first settled row of the name table, by key."""

    def __init__(self, index: Index) -> None:
        self._names = names = index.names
        rows = np.flatnonzero(names.settled)[::-1].tolist()
        super().__init__(zip(map(names.keys.__getitem__, rows), rows, strict=True))
        self._joint = set(np.flatnonzero(names.settled & names.joint).tolist())

    def answer(self, row: int) -> list[int]:
        """The rows of a key's answer, given the first: more than one for a known composite."""
        rows, keys = [row], self._names.keys
        while row in self._joint and row + 1 in self._joint and keys[row + 1] == keys[row]:
            rows.append(row := row + 1)
        return rows

    def single(self, key: str) -> int | None:
        """The row of a key that is known to mean one concept."""
        row = self.get(key)
        return None if row in self._joint else row
