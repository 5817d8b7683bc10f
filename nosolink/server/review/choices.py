"""Answers that follow the choices in a browser, in the form that the page shows and chooses."""

from collections.abc import Iterable
from typing import Any

from nosolink import Annotation, Candidate, Link, Linker
from nosolink.formats.columns import named
from nosolink.search.limits import excess
from nosolink.server.review.schema import Answer, Choice

type Row = dict[str, Any]


def following(linker: Linker, choices: Iterable[Choice]) -> Linker:
    """With the choices over its corrections, but for those made in another vocabulary."""
    usable = [c for c in choices if c.mention.strip() and (not c.answer or knows(linker, c.answer))]
    if not usable:
        return linker
    replaced = {choice.mention for choice in usable}
    kept = [row for row in linker.corrections if row.mention not in replaced]
    made = [c.answer.correction(c.mention) for c in usable if c.answer]
    return linker.with_corrections(kept + made)


def knows(linker: Linker, answer: Answer) -> bool:
    """Whether each id is that of one concept, as `nosolink add` requires."""
    return all(len(linker.index.vocabulary.holders(id_)) == 1 for id_ in answer.ids)


def link_rows(linker: Linker, mentions: list[str]) -> list[Row]:
    """One that cannot be linked has a `fault`."""
    faults = {mention: excess(mention, "") for mention in mentions}
    links = iter(linker.link_many([mention for mention, fault in faults.items() if not fault]))
    return [
        _row(linker, Link(mention) if fault else next(links)) | {"fault": fault}
        for mention, fault in faults.items()
    ]


def annotation_row(linker: Linker, found: Annotation) -> Row:
    span = {"start": found.start, "end": found.end, "assertion": found.assertion}
    return span | _row(linker, named(found))


def candidate_row(linker: Linker, candidate: Candidate) -> Row:
    return candidate.to_dict() | {"choice": _choice(linker, candidate)}


def _row(linker: Linker, link: Link) -> Row:
    parts = [part.to_dict() | {"choice": _choice(linker, part.candidate)} for part in link.parts]
    return link.to_dict() | {"parts": parts, "corrected": link.corrected}


def _choice(linker: Linker, candidate: Candidate) -> str:
    """The id that chooses a candidate: the one shown, unless that would mean another concept."""
    if candidate.id in linker.index.concepts.positions:
        return candidate.id
    own = candidate.xrefs[0]  # where mapping puts the vocabulary's own id
    holders = [concept.id for concept in linker.index.vocabulary.holders(candidate.id)]
    return candidate.id if holders == [own] else own
