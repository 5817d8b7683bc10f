"""Checking corrections against a vocabulary, and against one another."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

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
    corrections: Sequence[Correction], resolve: Callable[[str], T]
) -> tuple[dict[str, Correction], dict[tuple[str, ...], tuple[T, ...]]]:
    """The corrections by mention, and what `resolve` makes of their ids. Repeats must agree."""
    meanings: dict[tuple[str, ...], tuple[T, ...]] = {}
    for row in corrections:
        if row.ids not in meanings:
            try:
                meanings[row.ids] = tuple(dict.fromkeys(map(resolve, row.ids)))
            except NosolinkError as error:
                raise NosolinkError(f"{_place(row)}: {error}") from error
    found = {row.mention.strip(): row for row in corrections}
    if blank := found.get(""):
        raise NosolinkError(f"{_place(blank)}: no mention")
    for row in corrections if len(found) < len(corrections) else ():
        last = found[mention := row.mention.strip()]
        if set(meanings[last.ids]) != set(meanings[row.ids]):
            said = (f"{'|'.join(c.ids) or 'no concept'} ({_place(c)})" for c in (row, last))
            raise NosolinkError(f"{mention!r} is corrected to both {' and '.join(said)}; keep one")
    return found, meanings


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
