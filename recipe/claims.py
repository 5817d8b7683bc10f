"""Settling which concept gets a name that sources give to several."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from nosolink.data.concepts import Concept
from nosolink.data.text import bag, is_short_form
from recipe.names import distinct, gist, unnumbered
from recipe.tree import Tree


class Claim(NamedTuple):
    """A source's word that a name is a concept's, or is `lent` to it. The lowest rank wins."""

    rank: int
    id: str
    name: str
    lent: bool = False


def settle(concepts: Iterable[Concept], claims: Iterable[Claim]) -> list[Concept]:
    """The concepts, each with its preferred name and the others that it wins.

    Of equal claims, an ancestor's beats its descendants': a common name goes to the common disease.
    Exact names that still tie are shared, and lent ones go to nobody. Short forms are shared
    freely, since their ambiguity is a fact that confidence needs.
    """
    by_id = {concept.id: concept for concept in concepts}
    tree = Tree(by_id.values())
    labels = {id_: concept.name for id_, concept in by_id.items()}
    claims = [
        *(Claim(0, *label) for label in (*labels.items(), *unnumbered(labels).items())),
        *claims,
    ]
    rivals = defaultdict(list)
    for claim in claims:
        rivals[gist(claim.name)].append(claim)
    winners = {key: _winners(group, tree) for key, group in rivals.items()}
    exact, lent = defaultdict(list), defaultdict(list)
    for claim in claims:
        won, confirmed = winners[gist(claim.name)]
        if claim.id in confirmed or (is_short_form(claim.name) and not claim.lent):
            exact[claim.id].append(claim.name)
        elif won == {claim.id}:
            lent[claim.id].append(claim.name)
    names = {id_: distinct([labels[id_], *exact[id_]]) for id_ in by_id}
    taken = {bag(name) for group in names.values() for name in group}
    return [
        replace(
            c, names=names[c.id], narrower=distinct(n for n in lent[c.id] if bag(n) not in taken)
        )
        for c in by_id.values()
    ]


def _winners(claims: list[Claim], tree: Tree) -> tuple[set[str], set[str]]:
    """The concepts that win a name, and those of them for which some source calls it exact."""
    best = min(claim.rank for claim in claims)
    ids = {claim.id for claim in claims if claim.rank == best}
    won = {id_ for id_ in ids if ids.isdisjoint(tree.ancestors(id_))}
    return won, won.intersection(claim.id for claim in claims if not claim.lent)
