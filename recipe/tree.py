"""Questions about a hierarchy that compiling asks again and again."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property

from nosolink.data.concepts import Concept
from recipe.names import stems

# Numbers of descendants. An ancestor with more than these is too broad to stand for a disease:
_SPECIFIC = 100  # whatever its name
_AKIN = 1000  # even if their names share a word


class Tree:
    """The parents of concepts, without those that are not among them."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = {concept.id: concept for concept in concepts}
        self._ancestors: dict[str, set[str]] = {}

    def parents(self, id_: str) -> list[str]:
        return [parent for parent in self.concepts[id_].parents if parent in self.concepts]

    def ancestors(self, id_: str) -> set[str]:
        """A concept on a cycle is among its own."""
        if id_ not in self._ancestors:
            found: set[str] = set()
            waiting = self.parents(id_)
            while waiting:
                if (parent := waiting.pop()) not in found:
                    found.add(parent)
                    waiting += self.parents(parent)
            self._ancestors[id_] = found
        return self._ancestors[id_]

    @cached_property
    def sizes(self) -> Counter[str]:
        """Each concept's number of descendants."""
        return Counter(above for id_ in self.concepts for above in self.ancestors(id_))

    def is_broad(self, id_: str) -> bool:
        return self.sizes[id_] > _AKIN

    def nearest(self, id_: str, among: Container[str]) -> list[str]:
        """The ancestors `among` these that are above no other such, the smallest first."""
        found = {above for above in self.ancestors(id_) if above in among}
        lowest = found.difference(*map(self.ancestors, found))
        return sorted(lowest, key=lambda above: (self.sizes[above], above))

    def stand_ins(self, id_: str, among: Container[str]) -> list[str]:
        """The nearest ancestors `among` these, but for any so broad as to mislead.

        Those whose names share a word with the concept's come first.
        """
        nearest, own = self.nearest(id_, among), stems([self.concepts[id_].name])
        akin = [up for up in nearest if not self.is_broad(up) and own & self._stems(up)]
        return akin + [up for up in nearest if self.sizes[up] <= _SPECIFIC and up not in akin]

    def _stems(self, id_: str) -> set[str]:
        return stems(self.concepts[id_].names)
