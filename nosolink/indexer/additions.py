"""Checking what is to be added to an index against what the index holds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Self

from nosolink.data.concepts import Concept, Correction, Vocabulary, prefixed
from nosolink.data.text import normalize
from nosolink.errors import NosolinkError
from nosolink.indexer.corrections import Corrections, as_rows, holder, primary_id, resolved


@dataclass(frozen=True)
class Additions:
    """New and changed concepts as they now stand, by id, and corrections with primary ids."""

    concepts: dict[str, Concept] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.concepts or self.corrections)

    def __add__(self, later: Self) -> Self:
        return type(self)(self.concepts | later.concepts, self.corrections + later.corrections)

    def keys(self) -> list[str]:
        """The distinct keys of all that they put in the name table."""
        names = chain.from_iterable(c.names + c.narrower for c in self.concepts.values())
        texts = chain(names, (c.mention for c in self.corrections if c.loose))
        return list(dict.fromkeys(filter(None, map(normalize, texts))))


def resolve_additions(
    concepts: Iterable[Concept],
    corrections: Corrections,
    citing: Callable[[list[str]], Iterable[Concept]],
    corrected: Iterable[Correction],
) -> tuple[Additions, Vocabulary]:
    """What is new among these to an index, and the index's concepts that they touch.

    `citing` gives the index's concepts that may hold some ids, and `corrected` is its corrections.
    A concept whose id is known gives its names to the known one.
    """
    given, fixes = Vocabulary(concepts), as_rows(corrections)
    ids = [id_ for concept in given for id_ in (concept.id, *concept.parents)]
    held = Vocabulary(citing(ids + [id_ for correction in fixes for id_ in correction.ids]))
    after = held.extended([_as_held(concept, held) for concept in given])
    before = {concept.id: concept for concept in held}
    changed = {concept.id: concept for concept in after if concept != before.get(concept.id)}
    return Additions(changed, list(_new(fixes, corrected, after))), held


def _new(
    given: list[Correction], earlier: Iterable[Correction], vocabulary: Vocabulary
) -> Iterator[Correction]:
    """With primary ids. One that mends a loose correction is loose too, to match all that did."""
    standing = {correction.mention: correction for correction in earlier}
    checked, primary = resolved(given, partial(primary_id, vocabulary=vocabulary))
    for mention, correction in checked.items():
        ids, before = primary[correction.ids], standing.get(mention)
        loose = bool(ids and before and before.loose)
        if (new := Correction(mention, ids, "", correction.match, loose)) != before:
            yield new


def _as_held(concept: Concept, vocabulary: Vocabulary) -> Concept:
    """The concept under the primary id that the vocabulary has for it, if any."""
    held = holder(concept.id, vocabulary)
    if held and concept.id not in (*held.ids, *held.xrefs):
        if concept.id.isdigit():
            omim = f"OMIM:{concept.id} ({held.name})"
            raise NosolinkError(f"{concept.id} could be a new id or {omim}; give it a prefix")
        if ":" not in prefixed(concept.id.upper()):  # in bare codes, such as Read's, case counts
            held = None
    parents = tuple(p.id if (p := vocabulary.get(id_)) else id_ for id_ in concept.parents)
    return replace(concept, id=held.id if held else concept.id, parents=parents)
