"""Fit the model that ranks candidates, weighs splits and states confidence.

Each trial goes through the same pipeline as a user's mentions, and its trace is marked.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.documents import Document
from nosolink.indexer.nearest import Nearest
from nosolink.indexer.rows import NameKind
from nosolink.search.article import Article
from nosolink.search.known import TRAITS, name_traits
from nosolink.search.model import Evidence, Model
from nosolink.search.pipeline import Options, Pipeline
from recipe.networks import Quiz, fit_network
from recipe.trials import Trial

_SHAPE = tuple(TRAITS.values())


class MarkedRun:
    """One run of a trial through the pipeline, and which of the answers at each step are right."""

    def __init__(self, trial: Trial, model: Model) -> None:
        self._index = index = trial.index
        nearest = Nearest(index, "cpu", exact=False, float16=False)
        pipeline = Pipeline(nearest, model, trial.lexicon)
        self._joint, self._natural = pipeline.known.joint, len(trial.natural)
        cases = trial.natural + trial.made
        articles: dict[Document | None, Article] = {
            document: Article(index, pipeline.known, document.text, texts)
            for document in {case.article for case in cases}
            if document and (texts := [mention.text for mention in document.mentions])
        }
        mentions = [(case.text, articles.get(case.article)) for case in cases]
        self._trace = trace = pipeline.run(mentions, Options())
        assert trace.searched, "a trial needs mentions that are no known name"
        self._searched, self._golds = trace.searched, [self._concepts(case.ids) for case in cases]
        self._broader = [self._concepts(case.broader) for case in cases]
        self._weights = np.array([case.weight for case in cases])
        self._novel = {query: row for row, query in enumerate(trace.searched.novel)}
        # A mention that reading has parted, denied or refused has no one query to mark.
        self._queries = {
            i: item.query
            for i, (item, *others) in enumerate(trace.readings)
            if item.query.key and not others and not item.refusal and item.assertion == "present"
        }
        self._cases = [i for i, query in self._queries.items() if query in self._novel]
        self._rows = [self._novel[self._queries[i]] for i in self._cases]

    def known_names(self) -> Floats:
        """By traits, the weight of the natural cases that are known names, and of those right."""
        traits, tally = name_traits(self._index), np.zeros((2, np.prod(_SHAPE)))
        for i, query in self._queries.items():
            if i < self._natural and query not in self._novel:
                row = self._trace.decisions[query][0][0].name
                right = self._answer(row) == self._golds[i]
                tally[:, traits[row]] += self._weights[i], self._weights[i] * right
        return tally

    def candidates(self) -> Quiz:
        """Mostly where there is a choice to make; whether to answer is the next network's job."""
        names = self._searched.shortlist.hits.names[self._rows]
        right = self._right(names)
        is_held = np.array([not self._broader[i] for i in self._cases], bool)
        weights = self._weights[self._cases] * np.where(right.any(axis=1) & is_held, 1, 0.3)
        return Quiz(_rows(self._searched.evidence, self._rows), names >= 0, right, weights)

    def winners(self) -> Quiz:
        ranking = self._searched.ranking
        right = self._right(ranking.names[self._rows, :1])
        evidence = _rows(ranking.of_best, self._rows)
        return Quiz(evidence, np.ones_like(right), right, self._weights[self._cases])

    def splits(self) -> Quiz | None:
        if not (contests := self._searched.contests):
            return None
        places = {query: row for row, query in enumerate(contests.options)}
        cases = [i for i in self._cases if self._queries[i] in places]
        rows = [places[self._queries[i]] for i in cases]
        allowed = contests.allowed[rows]
        right = np.zeros_like(allowed)
        for marks, i in zip(right, cases, strict=True):
            options = contests.options[self._queries[i]]
            marks[: len(options)] = [self._is_right(option.concepts, i) for option in options]
        # A whole that was ruled out is only ever right by one corpus's habit.
        weights = self._weights[cases] * (allowed[:, 0] | ~right[:, 0])
        return Quiz(_rows(contests.evidence, rows), allowed, right, weights)

    def _right(self, names: Ints) -> Bools:
        rows = zip(names.tolist(), self._cases, strict=True)
        return np.array([[self._is_right(self._answer(n), i) for n in row] for row, i in rows])

    def _is_right(self, answer: Set[int], case: int) -> bool:
        return answer == self._golds[case] or answer <= self._broader[case]

    def _answer(self, row: int) -> set[int]:
        return set(map(self._index.names.concepts.item, self._joint.get(row, [row])))

    def _concepts(self, ids: Sequence[str]) -> frozenset[int]:
        concepts = map(self._index.vocabulary.get, ids)
        return frozenset(self._index.concepts.positions[c.id] if c else -1 for c in concepts)


def fit_model(trials: Sequence[Trial]) -> Model:
    """Each network is fitted on what the pipeline produces with the ones before it."""

    def gather[T](model: Model, mark: Callable[[MarkedRun], T]) -> list[T]:
        return [mark(MarkedRun(trial, model)) for trial in trials]

    model = Model(_indifferent, _indifferent, _indifferent, np.zeros(_SHAPE))
    first = gather(model, lambda run: (run.known_names(), run.candidates()))
    tallies, candidates = zip(*first, strict=True)
    model = replace(
        model,
        candidates=fit_network(candidates, hidden=12, decay=1.5e-3),
        known_rates=_known_rates(*np.sum(tallies, axis=0)),
    )
    winners = gather(model, MarkedRun.winners)
    model = replace(model, confidence=fit_network(winners, hidden=24, decay=5e-4))
    splits = list(filter(None, gather(model, MarkedRun.splits)))
    return replace(model, splits=fit_network(splits, hidden=16, decay=5e-4))


def _indifferent(evidence: Evidence) -> Floats:
    return np.zeros(evidence.values.shape[:2])


def _rows(evidence: Evidence, rows: list[int]) -> Evidence:
    return Evidence(evidence.names, evidence.values[rows])


def _known_rates(asked: Floats, answered: Floats) -> Floats:
    """How often a known name is right, by its traits, smoothed since many combinations are rare."""
    cells = np.indices(_SHAPE).reshape(len(_SHAPE), -1)
    traits = np.hstack([np.eye(size)[cell] for size, cell in zip(_SHAPE, cells, strict=True)])
    traits = PolynomialFeatures(interaction_only=True).fit_transform(traits)
    regression = LogisticRegression(alpha=100, max_iter=1000).fit(
        np.vstack([traits, traits]),
        np.repeat([1, 0], len(traits)),
        np.concatenate([answered, np.maximum(asked - answered, 0)]),
    )
    rates = regression.predict_proba(traits)[:, 1].reshape(_SHAPE)
    rates[NameKind.CORRECTION] = 1
    return np.asarray(rates.round(4))
