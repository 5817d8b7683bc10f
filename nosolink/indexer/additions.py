"""Checking what is to be added to an index against what the index holds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

from nosolink.data.concepts import Concept, Correction, Vocabulary, prefixed
from nosolink.data.text import normalize
from nosolink.errors import NosolinkError
from nosolink.indexer.rows import by_key

type Corrections = Mapping[str, str | Iterable[str]] | Iterable[Correction]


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
        """The distinct keys of all their names and mentions."""
        names = chain.from_iterable(c.names + c.narrower for c in self.concepts.values())
        texts = chain(names, (correction.mention for correction in self.corrections))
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
    given, fixes = Vocabulary(concepts), _listed(corrections)
    ids = [id_ for concept in given for id_ in (concept.id, *concept.parents)]
    held = Vocabulary(citing(ids + [id_ for correction in fixes for id_ in correction.ids]))
    after = held.extended([_as_held(concept, held) for concept in given])
    before = {concept.id: concept for concept in held}
    changed = {concept.id: concept for concept in after if concept != before.get(concept.id)}
    standing = {key: correction.ids for key, correction in by_key(corrected).items()}
    latest = by_key(_with_primary_ids(correction, after) for correction in fixes)
    return Additions(changed, [c for key, c in latest.items() if c.ids != standing.get(key)]), held


def _listed(corrections: Corrections) -> list[Correction]:
    if not isinstance(corrections, Mapping):
        return list(corrections)
    return [
        Correction(mention, (ids,) if isinstance(ids, str) else tuple(ids))
        for mention, ids in corrections.items()
    ]


def _as_held(concept: Concept, vocabulary: Vocabulary) -> Concept:
    """The concept under the primary id that the vocabulary has for it, if any."""
    held = _holder(concept.id, vocabulary)
    if held and concept.id not in (*held.ids, *held.xrefs):
        if concept.id.isdigit():
            omim = f"OMIM:{concept.id} ({held.name})"
            raise NosolinkError(f"{concept.id} could be a new id or {omim}; give it a prefix")
        if ":" not in prefixed(concept.id.upper()):  # in bare codes, such as Read's, case counts
            held = None
    parents = tuple(p.id if (p := vocabulary.get(id_)) else id_ for id_ in concept.parents)
    return replace(concept, id=held.id if held else concept.id, parents=parents)


def _holder(id_: str, vocabulary: Vocabulary) -> Concept | None:
    holders = vocabulary.holders(id_)
    if len(holders) > 1:
        some = ", ".join(concept.id for concept in holders[:5])
        raise NosolinkError(f"{id_} belongs to {len(holders)} concepts ({some}); choose one")
    return holders[0] if holders else None


def _with_primary_ids(correction: Correction, vocabulary: Vocabulary) -> Correction:
    try:
        if not normalize(correction.mention):
            raise NosolinkError("the mention has no letter or digit")
        if not correction.ids:
            raise NosolinkError("no id")
        ids = [_primary_id(id_, vocabulary) for id_ in correction.ids]
    except NosolinkError as error:
        place = correction.place or f"the correction of {correction.mention!r}"
        raise NosolinkError(f"{place}: {error}") from error
    return Correction(correction.mention.strip(), tuple(dict.fromkeys(ids)))


def _primary_id(id_: str, vocabulary: Vocabulary) -> str:
    if (concept := _holder(id_, vocabulary)) is None:
        raise NosolinkError(f"no concept has the id {id_!r}; add it first, with a name")
    return concept.id
