"""A step for a restricted linker alone: discount the guesses that may mean a concept outside it.

Among cancers alone, "pneumonia" would otherwise pass for lung cancer.
"""

from collections.abc import Container, Iterable, Mapping

from nosolink.search.look_up import Decision
from nosolink.search.read import Query
from nosolink.search.results import Link


def guesses(decisions: Mapping[Query, Decision]) -> list[str]:
    """The words of the choices that are no name."""
    chosen = {(c.text, c.score) for choices, _ in decisions.values() for c in choices}
    return list({t for t, score in chosen if score < 0.999})


def discount(
    decisions: Mapping[Query, Decision], rivals: Iterable[Link], inside: Container[str]
) -> dict[Query, Decision]:
    """`rivals` are the whole index's links for the `guesses`, and `inside` holds the kept ids."""
    doubts = {r.text: r.confidence for r in rivals if any(id_ not in inside for id_ in r.ids)}
    return {
        query: (choices, confidence * (1 - max(doubts.get(choice.text, 0) for choice in choices)))
        for query, (choices, confidence) in decisions.items()
    }
