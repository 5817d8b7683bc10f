"""A batch's way from mentions to links. Nothing in it is done twice for the same text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from nosolink.arrays import Floats, Ints
from nosolink.data.text import normalize
from nosolink.indexer.nearest import Nearest
from nosolink.search.article import Article
from nosolink.search.decision import Choice, Decider, Decision, jointly
from nosolink.search.evidence import Query
from nosolink.search.known import KnownNames
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Model
from nosolink.search.ranker import Ranker
from nosolink.search.results import Candidate, Link, Part

_BATCH = 2048  # keys searched at a time, which bounds memory

Mention = tuple[str, Article | None]


class Engine:
    """Looks known names up, sends the rest to the decider, and turns rows into results."""

    def __init__(self, nearest: Nearest, model: Model, lexicon: Lexicon | None) -> None:
        self._nearest, self._model, self._lexicon = nearest, model, lexicon
        self._index = index = nearest.index
        self._names, self._details = index.names, index.concepts.details
        self._known = KnownNames(index, model.settled)

    @cached_property
    def _decider(self) -> Decider:
        ranker = Ranker(self._nearest, self._lexicon or Lexicon.shipped())
        return Decider(self._index, self._known, ranker, self._model)

    def article(self, text: str, mentions: Sequence[str] | None) -> Article:
        return Article(self._index, self._known, text, mentions)

    def link(
        self, mentions: list[Mention], top_k: int, threshold: float, single: bool
    ) -> list[Link]:
        links: dict[Mention, Link] = {}
        keys: dict[Mention, str] = {}
        unknown: dict[Query, list[Mention]] = {}
        for mention in dict.fromkeys(mentions):
            text, article = mention
            resolved = article.resolve(text) if article else text
            keys[mention] = key = normalize(resolved)
            if (row := self._known.single(key)) is not None:
                best, confidence = self._candidate(row, 1.0), self._known.confidence(row)
                parts = (Part(resolved, best),) if confidence >= threshold else ()
                links[mention] = Link(text, confidence, parts, (best,))
            elif key in self._known and not single:
                links[mention] = self._decided(text, self._known_composite(key), top_k, threshold)
            elif key:
                nearby = article.concepts if article else frozenset()
                unknown.setdefault(Query(resolved, key, nearby), []).append(mention)
            else:
                links[mention] = Link(text)

        for queries in _batches(unknown):
            decisions, ranking = self._decider.decide(queries, single=single)
            for i, query in enumerate(queries):
                rivals = self._candidates(ranking.names[i], ranking.scores[i]) if top_k > 1 else []
                for mention in unknown[query]:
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
            found.update(
                zip(
                    batch, map(self._candidates, hits.names, hits.scores, strict=False), strict=True
                )
            )
        return found

    def _known_composite(self, key: str) -> Decision:
        row = self._known[key]
        confidence = self._known.confidence(row)
        return jointly(Choice(key, row, 1.0, confidence), self._known), confidence

    def _decided(self, text: str, decision: Decision, top_k: int, threshold: float) -> Link:
        choices, confidence = decision[0], _rounded(decision[1])
        by_id: dict[str, Part] = {}
        for words, row, score, _ in choices:
            candidate = self._candidate(row, _rounded(score))
            by_id.setdefault(candidate.id, Part(words, candidate))
        parts = tuple(by_id.values())
        candidates = tuple([part.candidate for part in parts[:top_k]])
        return Link(text, confidence, parts if confidence >= threshold else (), candidates)

    def _candidates(self, rows: Ints, scores: Floats) -> list[Candidate]:
        pairs = zip(rows.tolist(), scores.tolist(), strict=True)
        return [self._candidate(row, _rounded(score)) for row, score in pairs if row >= 0]

    def _candidate(self, row: int, score: float) -> Candidate:
        id_, name, xrefs = self._details[self._names.concepts.item(row)]
        return Candidate(id_, name, self._names.texts[row], score, xrefs)


def _extended(link: Link, more: list[Candidate], top_k: int) -> Link:
    """The link with further candidates, up to `top_k` distinct concepts."""
    if not more:
        return link
    met = {candidate.id for candidate in link.candidates}
    candidates = (*link.candidates, *(candidate for candidate in more if candidate.id not in met))
    return Link(link.text, link.confidence, link.parts, candidates[:top_k])


def _rounded(value: float) -> float:
    return round(value * 1e4) / 1e4  # several times faster than round(value, 4)


def _batches[T](items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch
