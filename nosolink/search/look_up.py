"""The second step: decide the queries that are known names, with no search."""

from collections.abc import Iterable
from typing import NamedTuple

from nosolink.data.text import is_short_form
from nosolink.search.known import KnownNames
from nosolink.search.read import Query


class Choice(NamedTuple):
    """One concept for some text, given as the row of the name that matched."""

    text: str
    name: int
    score: float
    confidence: float


type Decision = tuple[list[Choice], float]  # an answer, and the probability that it is right


def look_up(
    queries: Iterable[Query], known: KnownNames, single: bool
) -> tuple[dict[Query, Decision], list[Query]]:
    """The decisions for known names, and the distinct novel queries. A blank one is neither."""
    decisions: dict[Query, Decision] = {}
    novel: dict[Query, None] = {}
    for query in queries:
        row = known.get(query.key)
        if row is None and is_short_form(query.text):
            row = known.acronyms.get(query.key)
        if row is not None and not (single and row in known.joint):
            confidence = known.confidence(row)
            decisions[query] = (
                with_parts(Choice(query.text, row, 1.0, confidence), known),
                confidence,
            )
        elif query.key:
            novel[query] = None
    return decisions, list(novel)


def with_parts(choice: Choice, known: KnownNames) -> list[Choice]:
    """The choice, or every part of it if the name that matched is a known composite."""
    if rows := known.joint.get(choice.name):
        return [choice._replace(text=known.texts[row], name=row) for row in rows]
    return [choice]
