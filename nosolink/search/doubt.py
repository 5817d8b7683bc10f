"""Confidence within part of a vocabulary."""

from typing import TYPE_CHECKING

from nosolink.data.text import normalize
from nosolink.indexer import Index
from nosolink.search.limits import MENTION_LIMIT
from nosolink.search.results import Link

if TYPE_CHECKING:
    from nosolink.search.linker import Linker


def doubted(
    links: list[Link], subset: Index, whole: Linker, corrected: frozenset[str], threshold: float
) -> list[Link]:
    """Discount each guess by the chance that its words mean a concept outside the `subset`.

    Among cancers alone, "pneumonia" would pass for lung cancer. `corrected` holds the keys that
    the `whole` has corrections for.
    """
    parts = {(part.text, part.candidate.score) for link in links for part in link.parts}
    guesses = {
        text[:MENTION_LIMIT]
        for text, score in parts
        if score < 1 or (corrected and normalize(text) in corrected)
    }
    doubts = {
        rival.text: rival.confidence
        for rival in whole.link_many(guesses, threshold=0, single=True)
        if any(id_ not in subset.positions for id_ in rival.ids)
    }

    def discounted(link: Link) -> Link:
        doubt = max((doubts.get(part.text, 0) for part in link.parts), default=0)
        confidence = round(link.confidence * (1 - doubt), 4) if doubt else link.confidence
        kept = link.parts if confidence >= threshold else ()
        return Link(link.text, confidence, kept, link.candidates)

    return list(map(discounted, links))
