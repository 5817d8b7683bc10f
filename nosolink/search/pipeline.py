"""The steps of linking, in order. docs/architecture.md follows a mention through them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from nosolink.data.text import normalize
from nosolink.finder import NameMatcher
from nosolink.indexer.nearest import Nearest
from nosolink.indexer.rows import NameKind
from nosolink.search.answer import Answerer, Rivals, candidates, with_rivals
from nosolink.search.decide import Decider
from nosolink.search.discount import discount, guesses
from nosolink.search.known import KnownNames
from nosolink.search.lexicon import Lexicon
from nosolink.search.look_up import look_up
from nosolink.search.map import Mapper
from nosolink.search.model import Model
from nosolink.search.rank import rank
from nosolink.search.read import Mention, Query, Reader
from nosolink.search.results import Candidate, Link
from nosolink.search.retrieve import Retriever
from nosolink.search.roll_up import RollUp
from nosolink.search.spelling import Speller
from nosolink.search.split import novel_parts, split
from nosolink.search.trace import Searched, Trace
from nosolink.search.weigh import Weigher


class Options(NamedTuple):
    top_k: int = 1
    threshold: float = 0
    single: bool = False
    mapped: bool = True  # whether to roll up and map, where that was asked for


class Pipeline:
    """`whole` is the pipeline of the index that this one's was restricted from, if it was."""

    def __init__(self, nearest: Nearest, model: Model, lexicon: Lexicon | None = None) -> None:
        self._nearest, self._model, self._lexicon = nearest, model, lexicon
        self.index = nearest.index
        self.known = KnownNames(self.index, model.known_rates)
        self._speller = Speller(self.index, lexicon)
        self.reader = Reader(self.index, self.known, self._speller)
        self.whole: Pipeline | None = None
        self.roll_up: RollUp | None = None
        self.mapper: Mapper | None = None

    def restrict_from(self, wider: Pipeline) -> None:
        """Reading, hierarchies and mappings stay those of the whole index."""
        self.whole, self.roll_up, self.mapper = wider.whole or wider, wider.roll_up, wider.mapper

    def run(self, mentions: Sequence[Mention], options: Options) -> Trace:
        """Link a batch. The trace holds a link for each mention, and what each step passed on."""
        index, known, whole = self.index, self.known, self.whole
        top_k, threshold, single, _ = options

        readings = (whole or self).reader.read(mentions, single)
        queries = [item.query for items in readings for item in items]
        decisions, novel = look_up(queries, known, single)
        searched = None
        if novel:
            splits = {} if single else split(novel, known)
            shortlist = self._retriever.retrieve([*novel, *novel_parts(splits, known)])
            evidence, of_queries = self._weigher.weigh(shortlist)
            ranking = rank(shortlist, evidence, of_queries, self._model)
            decided, contests = self._decider.decide(novel, splits, shortlist, ranking, single)
            decisions |= decided
            searched = Searched(novel, shortlist, evidence, ranking, contests)
        final = decisions
        if whole:
            doubtful = [(text, None) for text in guesses(decisions)]
            rivals = whole.run(doubtful, Options(single=True, mapped=False)).links
            final = discount(decisions, rivals, index.concepts.positions)
        answer = Answerer(
            index, final, searched.other_things() if searched else (), threshold
        ).answer
        links = [
            answer(text, items, top_k, single)
            for (text, _), items in zip(mentions, readings, strict=True)
        ]
        if top_k > 1:
            firsts = [items[0].query for items in readings]
            links = self._with_more_candidates(links, firsts, searched, top_k)
        if self.roll_up and options.mapped:
            links = list(map(self.roll_up.roll_up, links))
        if self.mapper and options.mapped:
            links = list(map(self.mapper.map, links))
        return Trace(links, readings, decisions, searched)

    def search(self, texts: Sequence[str], top_k: int) -> list[list[Candidate]]:
        """The nearest concepts alone, with no ranking or decision."""
        keys = list(map(normalize, texts))
        nearest = self._retriever.nearest(keys, top_k)
        found = {key: candidates(self.index, rivals) for key, rivals in nearest.items()}
        if self.mapper:
            return [list(self.mapper.candidates(found.get(key, ()), key)) for key in keys]
        return [list(found.get(key, ())) for key in keys]

    def _with_more_candidates(
        self, links: list[Link], queries: list[Query], searched: Searched | None, top_k: int
    ) -> list[Link]:
        """The ranked candidates come first, and the nearest concepts fill up what is left."""
        ranked: dict[Query, Rivals] = {}
        if searched:
            rows = zip(searched.ranking.names, searched.ranking.scores, strict=True)
            ranked = dict(zip(searched.novel, rows, strict=False))
        few = [q.key for q in queries if q not in ranked or (ranked[q][0] >= 0).sum() < top_k]
        nearest = self._retriever.nearest(few, top_k)
        return [
            with_rivals(self.index, link, filter(None, (ranked.get(q), nearest.get(q.key))), top_k)
            for link, q in zip(links, queries, strict=True)
        ]

    # Known names need none of these, so a process that links only those never waits for them.

    @cached_property
    def matcher(self) -> NameMatcher:
        """A restricted linker finds what the whole one does, and links only part of it."""
        if self.whole:
            return self.whole.matcher
        names = self.index.names
        rows = zip(names.keys, names.short.tolist(), strict=True)
        # Lent names are left out, since they draw qualifiers into a span.
        return NameMatcher.with_glossary(compress(rows, names.kinds != NameKind.NARROWER))

    @cached_property
    def _retriever(self) -> Retriever:
        return Retriever(self._nearest, self.known, self._speller)

    @cached_property
    def _weigher(self) -> Weigher:
        return Weigher(self.index, self._lexicon or Lexicon.shipped())

    @cached_property
    def _decider(self) -> Decider:
        return Decider(self.index, self.known, self._model)
