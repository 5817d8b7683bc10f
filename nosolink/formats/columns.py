"""The columns in which a table shows a link. A cell has `|` between the values of several parts."""

from dataclasses import replace
from typing import Any

from nosolink.search import Annotation, Link

COLUMNS = ("concept_id", "concept_name", "confidence", "matched_name", "xrefs")
SPAN = ("start", "end", "mention", "assertion")
_DETAILS = ("reason", "assertion", "relation", "qualifiers", "excluded")
_ROLL_UP = ("roll_up", "roll_up_name")


def result_cells(link: Link) -> list[Any]:
    """A cell for each of `COLUMNS`: text, but for the confidence."""
    concepts = [part.candidate for part in link.parts]
    return [
        "|".join(concept.id for concept in concepts),
        "|".join(concept.name for concept in concepts),
        link.confidence,
        "|".join(concept.matched for concept in concepts),
        "|".join(xref for concept in concepts for xref in concept.xrefs),
    ]


def detail_columns(*, roll_up: bool = False) -> tuple[str, ...]:
    """The columns that say how to take the result. They come last in a table."""
    return _DETAILS + _ROLL_UP if roll_up else _DETAILS


def detail_cells(link: Link, *, roll_up: bool = False) -> list[str]:
    """A cell for each of `detail_columns`. With no answer, the assertion is of what is excluded."""
    qualifiers = ["; ".join(part.qualifiers) for part in link.parts]
    cells = [
        link.reason or "",
        "|".join(part.assertion for part in link.parts or link.excluded),
        "|".join(part.relation for part in link.parts),
        "|".join(qualifiers) if any(qualifiers) else "",
        "|".join(part.candidate.id for part in link.excluded),
    ]
    if roll_up:
        groups = link.roll_up or ()
        cells += ["|".join(g.id for g in groups), "|".join(g.name for g in groups)]
    return cells


def span_cells(found: Annotation) -> list[Any]:
    """A cell for each of `SPAN`."""
    return [found.start, found.end, found.text, found.assertion]


def named(found: Annotation) -> Link:
    """A span's link with all that its words name as the answer, even if they deny it."""
    link = found.link
    if link.parts or not link.excluded:
        return link
    return replace(link, parts=link.excluded, excluded=(), reason=None)
