"""A batch's way from mentions to links. Nothing in it is done twice for the same text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TypeVar

from nosolink.arrays import Floats, Ints
from nosolink.data.text import normalize
from nosolink.indexer.nearest import Nearest
from nosolink.search.article import Article
from nosolink.search.decision import Choice, Decider, Decision, Question
from nosolink.search.known import KnownNames, name_kinds
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Model
from nosolink.search.ranker import Ranker
from nosolink.search.results import Candidate, Link, Part

_BATCH = 1024  # keys searched at a time, which bounds memory

T = TypeVar("T")
Mention = tuple[str, Article | None]


class Engine:
    """Looks known names up, sends the rest to the decider, and turns rows into results."""

    def __init__(self, nearest: Nearest, model: Model, lexicon: Lexicon | None) -> None:
        self._nearest, self._model, self._lexicon = nearest, model, lexicon
        self._index = index = nearest.index
        self._names, self._details = index.names, index.details
        self._known = KnownNames(index)
        self._certainty = model.settled.take(name_kinds(index))

    @cached_property
    def _decider(self) -> Decider:
        ranker = Ranker(self._nearest, self._lexicon or Lexicon.shipped())
        return Decider(self._index, self._known, self._certainty, ranker, self._model)

    def article(self, text: str, mentions: Sequence[str] | None) -> Article:
        return Article(self._index, self._known, text, mentions)

    def link(
        self, mentions: list[Mention], top_k: int, threshold: float, single: bool
    ) -> list[Link]:
        links: dict[Mention, Link] = {}
        keys: dict[Mention, str] = {}
        unknown: dict[Question, list[Mention]] = {}
        for mention in dict.fromkeys(mentions):
            text, article = mention
            resolved = article.resolve(text) if article else text
            keys[mention] = key = normalize(resolved)
            if (row := self._known.single(key)) is not None:
                best, confidence = self._candidate(row, 1.0), self._certainty.item(row)
                parts = (Part(resolved, best),) if confidence >= threshold else ()
                links[mention] = Link(text, confidence, parts, (best,))
            elif key in self._known and not single:
                links[mention] = self._decided(text, self._known_composite(key), top_k, threshold)
            elif key:
                nearby = article.concepts if article else frozenset()
                unknown.setdefault(Question(resolved, key, nearby), []).append(mention)
            else:
                links[mention] = Link(text)

        for questions in _batches(unknown):
            decisions, ranking = self._decider.decide(questions, single=single)
            for i, question in enumerate(questions):
                rivals = self._candidates(ranking.names[i], ranking.scores[i]) if top_k > 1 else []
                for mention in unknown[question]:
                    link = self._decided(mention[0], decisions[i], top_k, threshold)
                    links[mention] = _extended(link, rivals, top_k)

        if top_k > 1:
            short = [mention for mention, link in links.items() if len(link.candidates) < top_k]
            nearest = self._search((keys[mention] for mention in short), top_k)
            for mention in short:
                links[mention] = _extended(links[mention], nearest.get(keys[mention], []), top_k)
        return [links[mention] for mention in mentions]

    def search(self, texts: list[str], top_k: int) -> list[list[Candidate]]:
        keys = list(map(normalize, texts))
        found = self._search(keys, top_k)
        return [list(found.get(key, ())) for key in keys]

    def _search(self, keys: Iterable[str], top_k: int) -> dict[str, list[Candidate]]:
        found: dict[str, list[Candidate]] = {}
        for batch in _batches(filter(None, dict.fromkeys(keys))):
            hits = self._nearest.concepts(self._decider.ranker.encode(batch), top_k)
            found.update(zip(batch, map(self._candidates, hits.names, hits.scores), strict=True))
        return found

    def _known_composite(self, key: str) -> Decision:
        rows = self._known.answer(self._known[key])
        confidence = self._certainty.item(rows[0])
        return Decision(
            [Choice(self._names.texts[r], r, 1.0, confidence) for r in rows], confidence
        )

    def _decided(self, text: str, decision: Decision, top_k: int, threshold: float) -> Link:
        by_id: dict[str, Part] = {}
        for choice in decision.choices:
            candidate = self._candidate(choice.name, choice.score)
            by_id.setdefault(candidate.id, Part(choice.text, candidate))
        parts, confidence = tuple(by_id.values()), _rounded(decision.confidence)
        candidates = tuple([part.candidate for part in parts[:top_k]])
        return Link(text, confidence, parts if confidence >= threshold else (), candidates)

    def _candidates(self, rows: Ints, scores: Floats) -> list[Candidate]:
        pairs = zip(rows.tolist(), scores.tolist(), strict=True)
        return [self._candidate(row, score) for row, score in pairs if row >= 0]

    def _candidate(self, row: int, score: float) -> Candidate:
        id_, name, xrefs = self._details[self._names.concepts.item(row)]
        return Candidate(id_, name, self._names.texts[row], _rounded(score), xrefs)


def _extended(link: Link, more: list[Candidate], top_k: int) -> Link:
    """The link with further candidates, up to `top_k` distinct concepts."""
    if not more:
        return link
    met = {candidate.id for candidate in link.candidates}
    candidates = (*link.candidates, *(candidate for candidate in more if candidate.id not in met))
    return Link(link.text, link.confidence, link.parts, candidates[:top_k])


def _rounded(value: float) -> float:
    return round(value * 1e4) / 1e4  # several times faster than round(value, 4)


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch
