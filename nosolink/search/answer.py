"""The eighth step: turn a decision, which holds rows of the name table, into a link."""

from collections.abc import Iterable
from dataclasses import replace

from nosolink.arrays import Floats, Ints
from nosolink.indexer import Index
from nosolink.search.look_up import Decision
from nosolink.search.results import Candidate, Link, Part

type Rivals = tuple[Ints, Floats]  # rows of the name table, padded with -1, and their scores


def answer(
    index: Index, text: str, decision: Decision | None, threshold: float, top_k: int
) -> Link:
    if decision is None:
        return Link(text, reason="blank")
    choices, confidence = decision[0], _rounded(decision[1])
    parts: dict[str, Part] = {}
    for words, row, score, _ in choices:
        found = candidate(index, row, score)
        parts.setdefault(found.id, Part(words, found))
    given = tuple(parts.values())
    best = tuple([part.candidate for part in given[:top_k]])
    if confidence < threshold:
        return Link(text, confidence, (), best, "no good match")
    return Link(text, confidence, given, best)


def with_rivals(index: Index, link: Link, rivals: Iterable[Rivals], top_k: int) -> Link:
    """The link with further candidates, up to `top_k` distinct concepts."""
    found = {best.id: best for best in link.candidates}
    for some in rivals:
        for rival in candidates(index, some):
            found.setdefault(rival.id, rival)
    return replace(link, candidates=tuple(found.values())[:top_k])


def candidates(index: Index, rivals: Rivals) -> list[Candidate]:
    pairs = zip(*(column.tolist() for column in rivals), strict=True)
    return [candidate(index, row, score) for row, score in pairs if row >= 0]


def candidate(index: Index, row: int, score: float) -> Candidate:
    id_, name, xrefs = index.concepts.details[index.names.concepts.item(row)]
    return Candidate(id_, name, index.names.texts[row], _rounded(score), xrefs)


def _rounded(value: float) -> float:
    return round(value * 1e4) / 1e4  # several times faster than round(value, 4)
