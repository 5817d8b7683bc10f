"""Walking an index's hierarchy. Concepts are given by position."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from nosolink.arrays import Ints
from nosolink.encoder.features import Lists


class Hierarchy:
    """`pairs` has a row of children and a row of their parents. It may hold cycles."""

    def __init__(self, pairs: Ints, size: int) -> None:
        self._pairs, self._size = pairs, size
        self._sizes: dict[int, int] = {}

    @cached_property
    def parents(self) -> Lists:
        return self._grouped(self._pairs)

    @cached_property
    def children(self) -> Lists:
        return self._grouped(self._pairs[::-1])

    def _grouped(self, pairs: Ints) -> Lists:
        owners, members = pairs[:, pairs[0].argsort(kind="stable")]
        return Lists(members, owners.searchsorted(np.arange(self._size + 1)))

    def generations_above(self, concept: int) -> Iterator[list[int]]:
        """Its parents, then theirs, and so on. Each ancestor comes once."""
        return _generations(self.parents, concept)

    def ancestors(self, concept: int) -> list[int]:
        """The nearest first."""
        return [above for some in _generations(self.parents, concept) for above in some]

    def descendants(self, concept: int) -> list[int]:
        """The nearest first."""
        return [below for some in _generations(self.children, concept) for below in some]

    def size(self, concept: int) -> int:
        """How many descendants it has."""
        if concept not in self._sizes:
            self._sizes[concept] = len(self.descendants(concept))
        return self._sizes[concept]

    def main_branches(self) -> list[int]:
        """The roots that have children or, under a single root, the first level that divides."""
        level = np.setdiff1d(self._pairs[1], self._pairs[0]).tolist()
        seen = set(level)
        while len(level) == 1 and (below := _step(self.children, level, seen)):
            level = below
        return list(level)


def _generations(links: Lists, start: int) -> Iterator[list[int]]:
    generation, seen = [start], {start}
    while generation := _step(links, generation, seen):
        yield generation


def _step(links: Lists, concepts: list[int], seen: set[int]) -> list[int]:
    """Those that are linked to the concepts and not yet `seen`, to which they are added."""
    values, starts = links
    linked = {other for c in concepts for other in values[starts[c] : starts[c + 1]].tolist()}
    found = sorted(linked - seen)
    seen.update(found)
    return found
