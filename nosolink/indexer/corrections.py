"""Checking corrections against a vocabulary, and against one another."""

from collections.abc import Callable, Hashable, Iterable, Mapping

from nosolink.data.concepts import Concept, Correction, Vocabulary
from nosolink.data.curies import forms
from nosolink.errors import NosolinkError

type Corrections = Mapping[str, str | Iterable[str] | None] | Iterable[Correction]


def as_rows(corrections: Corrections) -> list[Correction]:
    """In a mapping, a mention that has no concept has `None`, or any other empty value."""
    if not isinstance(corrections, Mapping):
        return list(corrections)
    return [
        Correction(mention, (ids,) if ids and isinstance(ids, str) else tuple(ids or ()))
        for mention, ids in corrections.items()
    ]


def resolved[T: Hashable](
    corrections: Iterable[Correction], resolve: Callable[[str], T]
) -> dict[str, tuple[Correction, tuple[T, ...]]]:
    """By mention, its correction and what `resolve` makes of the ids. Repeats must agree."""
    meanings: dict[tuple[str, ...], tuple[T, ...]] = {}
    found: dict[str, tuple[Correction, tuple[T, ...]]] = {}
    for correction in corrections:
        try:
            if not (mention := correction.mention.strip()):
                raise NosolinkError("no mention")
            if (meant := meanings.get(ids := correction.ids)) is None:
                meant = meanings[ids] = tuple(dict.fromkeys(map(resolve, ids)))
        except NosolinkError as error:
            raise NosolinkError(f"{_place(correction)}: {error}") from error
        first, earlier = found.setdefault(mention, (correction, meant))
        if earlier is not meant and set(earlier) != set(meant):
            said = (f"{'|'.join(c.ids) or 'no concept'} ({_place(c)})" for c in (first, correction))
            raise NosolinkError(f"{mention!r} is corrected to both {' and '.join(said)}; keep one")
    return found


def holders_of(id_: str, vocabulary: Vocabulary) -> list[Concept]:
    """The concepts that an id may mean, also in the form that SSSOM gives it."""
    return next(filter(None, map(vocabulary.holders, forms(id_))), [])


def holder(id_: str, vocabulary: Vocabulary) -> Concept | None:
    """The concept that an id means, which must be no more than one."""
    holders = holders_of(id_, vocabulary)
    if len(holders) > 1:
        some = ", ".join(concept.id for concept in holders[:5])
        raise NosolinkError(f"{id_} belongs to {len(holders)} concepts ({some}); choose one")
    return holders[0] if holders else None


def primary_id(id_: str, vocabulary: Vocabulary) -> str:
    if (concept := holder(id_, vocabulary)) is None:
        raise NosolinkError(f"no concept has the id {id_!r}; add it first, with a name")
    return concept.id


def _place(correction: Correction) -> str:
    return correction.place or f"the correction of {correction.mention!r}"
