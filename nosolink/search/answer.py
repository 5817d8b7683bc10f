"""The eighth step: turn a mention's items, and the decisions for their queries, into a link."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from nosolink.arrays import Floats, Ints
from nosolink.data.text import FUNCTION_WORDS, normalize
from nosolink.indexer import Index
from nosolink.indexer.rows import NameKind
from nosolink.search.cited import agreed, cited_parts
from nosolink.search.look_up import Choice, Decision
from nosolink.search.read import Item, Query
from nosolink.search.reading.qualifiers import modifiers
from nosolink.search.results import Candidate, Link, Part, Reason

type Rivals = tuple[Ints, Floats]  # rows of the name table, padded with -1, and their scores

_NARROWER = int(NameKind.NARROWER)
_SURE_ENOUGH = 0.5  # for a name to dispute the id beside it
_ASSERTED = ("present", "uncertain")
# When nothing is asserted, the first of these that any item has is the reason.
_REASONS: tuple[Reason, ...] = (
    "negated",
    "family history",
    "ambiguous",
    "unknown id",
    "no good match",
    "not a disease",
    "placeholder",
)


@dataclass(slots=True)
class _Outcome:
    """An item's best answer, and the reason why it is not given, if it is not."""

    parts: list[Part]
    confidence: float
    reason: Reason | None


class Answerer:
    """`other_things` holds the queries that sound like no disease."""

    def __init__(
        self,
        index: Index,
        decisions: Mapping[Query, Decision],
        other_things: Container[Query],
        threshold: float,
    ) -> None:
        self._index, self._decisions = index, decisions
        self._other_things, self._threshold = other_things, threshold

    def answer(self, text: str, items: list[Item], top_k: int, single: bool) -> Link:
        first = items[0]
        if not first.query.key and not first.cited:
            return Link(text, reason="blank")
        if len(items) == 1 and first.assertion in _ASSERTED:
            outcome = self._outcome(first)
            parts, reason = outcome.parts, outcome.reason
            best = _candidates(parts, top_k)
            return Link(text, outcome.confidence, () if reason else tuple(parts), best, reason)
        outcomes = [(item, self._outcome(item)) for item in items]
        asserted = [outcome for item, outcome in outcomes if item.assertion in _ASSERTED]
        denied = [outcome for item, outcome in outcomes if item.assertion not in _ASSERTED]
        given = [outcome for outcome in asserted if not outcome.reason]
        if single and given:
            given = [max(given, key=lambda outcome: outcome.confidence)]
        return self._link(text, given, asserted, denied, _reason(outcomes), top_k)

    def _link(
        self,
        text: str,
        given: list[_Outcome],
        asserted: list[_Outcome],
        denied: list[_Outcome],
        reason: Reason,
        top_k: int,
    ) -> Link:
        """A list is as sure as its least sure item."""
        parts = self._telling([part for outcome in given for part in outcome.parts])
        ids = {part.candidate.id for part in parts}
        excluded = _distinct(
            part
            for outcome in denied
            for part in outcome.parts
            if not outcome.reason and (part.assertion == "family" or part.candidate.id not in ids)
        )
        shown = given or [max(asserted + denied, key=lambda outcome: outcome.confidence)]
        best = _distinct(part for outcome in shown for part in outcome.parts)
        candidates = _candidates(best, top_k)
        if not given:
            confidence = max((outcome.confidence for outcome in asserted), default=0.0)
            return Link(text, confidence, (), candidates, reason, excluded)
        confidence = min(outcome.confidence for outcome in given)
        return Link(text, confidence, parts, candidates, None, excluded)

    def _outcome(self, item: Item) -> _Outcome:
        choices, confidence = self._decisions.get(item.query) or ([], 0.0)
        parts = [self._part(item, choice) for choice in choices]
        if len(parts) > 1:
            parts = list(self._telling(parts))
        reason, confidence = item.refusal, 0.0 if item.refusal else _rounded(confidence)
        if item.cited:
            outcome = self._with_ids(item, _Outcome(parts, confidence, reason))
            parts, confidence, reason = outcome.parts, outcome.confidence, outcome.reason
        if parts and confidence >= self._threshold:
            return _Outcome(parts, confidence, None)
        other = item.query in self._other_things
        return _Outcome(
            parts, confidence, reason or ("not a disease" if other else "no good match")
        )

    def _telling(self, parts: list[Part]) -> tuple[Part, ...]:
        """A guess that only generalizes another part says nothing: "melanoma, one nodule"."""
        distinct, concepts = _distinct(parts), self._index.concepts
        if all(part.candidate.score > 0.999 for part in distinct):
            return distinct
        places = [concepts.positions[part.candidate.id] for part in distinct]
        above = [set(concepts.hierarchy.ancestors(place)) - {place} for place in places]
        kept = (
            part
            for part, place in zip(distinct, places, strict=True)
            if part.candidate.score > 0.999 or not any(place in some for some in above)
        )
        return tuple(kept) or distinct

    def _part(self, item: Item, choice: Choice) -> Part:
        """The id says less than the mention if its name is lent, or leaves some words out."""
        names, (words, row, score, _) = self._index.names, choice
        found, aside = candidate(self._index, row, score), item.qualifiers
        broader = item.broader or names.kinds.item(row) == _NARROWER
        if score < 0.999:
            said = (item.query.key if words == item.query.text else normalize(words)).split()
            named = set(names.keys[row].split())
            if left := [said[at] for at in modifiers(said) if said[at] not in named]:
                aside, broader = (*aside, " ".join(left)), True
            elif FUNCTION_WORDS.issuperset(named.difference(said)):
                broader = broader or not FUNCTION_WORDS.issuperset(set(said) - named)
        return Part(words, found, item.assertion, aside, "broader" if broader else "exact")

    def _with_ids(self, item: Item, named: _Outcome) -> _Outcome:
        """An id decides unless the words beside it surely name something else."""
        concepts = self._index.concepts
        if not (cited := cited_parts(concepts, item)):
            return named if item.query.key and not item.refusal else _Outcome([], 0.0, "unknown id")
        if named.confidence < _SURE_ENOUGH:
            return _Outcome(list(_distinct(cited)), 1.0, None)
        if not (parts := agreed(concepts, named.parts, cited)):
            return _Outcome(cited, 0.0, "ambiguous")
        return _Outcome(parts, 1.0 if parts == cited else named.confidence, None)


def _reason(outcomes: list[tuple[Item, _Outcome]]) -> Reason:
    reasons: set[str | None] = {outcome.reason for _, outcome in outcomes}
    reasons.update(item.assertion.replace("family", "family history") for item, _ in outcomes)
    return next((reason for reason in _REASONS if reason in reasons), "no good match")


def _candidates(parts: Sequence[Part], top_k: int) -> tuple[Candidate, ...]:
    return tuple([part.candidate for part in parts[:top_k]])


def _distinct(parts: Iterable[Part]) -> tuple[Part, ...]:
    found: dict[str, Part] = {}
    for part in parts:
        found.setdefault(part.candidate.id, part)
    return tuple(found.values())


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
