"""The columns in which a table shows a link."""

from typing import Any

from nosolink.search import Link

COLUMNS = ("concept_id", "concept_name", "confidence", "matched_name", "xrefs")


def result_cells(link: Link) -> list[Any]:
    """A cell for each of `COLUMNS`: text, with `|` between values, but for the confidence."""
    concepts = [part.candidate for part in link.parts]
    return [
        "|".join(concept.id for concept in concepts),
        "|".join(concept.name for concept in concepts),
        link.confidence,
        "|".join(concept.matched for concept in concepts),
        "|".join(xref for concept in concepts for xref in concept.xrefs),
    ]
