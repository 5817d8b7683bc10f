"""A step for a restricted linker alone: discount the guesses that may mean a concept outside it.

Among cancers alone, "pneumonia" would otherwise pass for lung cancer.
"""

from collections.abc import Container, Iterable, Set
from dataclasses import replace

from nosolink.data.text import normalize
from nosolink.search.results import Link


def guesses(links: Iterable[Link], corrected: Set[str]) -> list[str]:
    """The words of the parts that are no name, or that the whole index has a correction for."""
    parts = {(part.text, part.candidate.score) for link in links for part in link.parts}
    return list({t for t, score in parts if score < 1 or (corrected and normalize(t) in corrected)})


def discount(
    links: Iterable[Link], rivals: Iterable[Link], inside: Container[str], threshold: float
) -> list[Link]:
    """`rivals` are the whole index's links for the `guesses`, and `inside` holds the kept ids."""
    doubts = {r.text: r.confidence for r in rivals if any(id_ not in inside for id_ in r.ids)}

    def discounted(link: Link) -> Link:
        doubt = max((doubts.get(part.text, 0) for part in link.parts), default=0)
        confidence = round(link.confidence * (1 - doubt), 4)
        if link.parts and confidence < threshold:
            return replace(link, confidence=confidence, parts=(), reason="no good match")
        return replace(link, confidence=confidence)

    return list(map(discounted, links))
