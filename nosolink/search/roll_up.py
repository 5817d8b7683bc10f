"""A step before mapping: say which of some broad concepts a link's answer falls under."""

from collections.abc import Sequence
from dataclasses import replace

from nosolink.errors import NosolinkError
from nosolink.indexer import Index
from nosolink.search.results import Group, Link

TOP = "top"


class RollUp:
    """`ids` name the concepts to roll up to; "top" stands for the vocabulary's main branches."""

    def __init__(self, index: Index, ids: Sequence[str]) -> None:
        self._concepts = concepts = index.concepts
        if not concepts.parents.size:
            raise NosolinkError("this index has no hierarchy, so nothing can be rolled up")
        tops = [
            top
            for id_ in ids
            for top in (
                concepts.hierarchy.main_branches() if id_ == TOP else [concepts.locate(id_)]
            )
        ]
        self._groups = {top: Group(*concepts.details[top][:2]) for top in tops}
        self._above: dict[str, set[int]] = {}

    def roll_up(self, link: Link) -> Link:
        found = set[int]().union(*map(self._groups_above, link.ids))
        return replace(link, roll_up=tuple(g for top, g in self._groups.items() if top in found))

    def _groups_above(self, id_: str) -> set[int]:
        if id_ not in self._above:
            own = self._concepts.positions[id_]
            self._above[id_] = self._groups.keys() & {own, *self._concepts.hierarchy.ancestors(own)}
        return self._above[id_]
