"""Fit the networks that rank candidates, weigh readings and state confidence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures

from nosolink.arrays import Bools, Floats
from nosolink.data.text import normalize
from nosolink.indexer.nearest import Nearest
from nosolink.indexer.rows import Source
from nosolink.search.article import Article
from nosolink.search.decision import Decider
from nosolink.search.evidence import Query
from nosolink.search.known import KINDS, KnownNames, name_kinds
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Model
from nosolink.search.ranker import Ranker, best_first
from recipe.networks import Lists, fit_network
from recipe.trials import Case, Trial


class Sitting:
    """A trial put to its index: how known names fared, and the shortlists of the rest."""

    def __init__(self, trial: Trial, lexicon: Lexicon) -> None:
        self.index = index = trial.index
        self.known = KnownNames(index, np.zeros(KINDS))
        self.ranker = Ranker(Nearest(index, "cpu", exact=False, float16=False), lexicon)
        self.asked, self.answered = np.zeros((2, np.prod(KINDS)))
        kinds, articles = name_kinds(index), {}
        self.queries, self.golds, weights = [], [], []
        for number, case in enumerate(trial.natural + trial.made):
            text, nearby = case.text, frozenset[int]()
            if document := case.article:
                if document.id not in articles:
                    texts = [mention.text for mention in document.mentions]
                    articles[document.id] = Article(index, self.known, document.text, texts)
                text, nearby = articles[document.id].resolve(text), articles[document.id].concepts
            key = normalize(text)
            if key and key not in self.known:
                self.queries.append(Query(text, key, nearby))
                self.golds.append(self._gold(case))
                weights.append(case.weight)
            elif key and number < len(trial.natural):
                row = self.known[key]
                self.asked[kinds[row]] += case.weight
                self.answered[kinds[row]] += case.weight * (self._answer(row) == self._gold(case))
        self.weights = np.array(weights)
        self.shortlist = self.ranker.shortlist(self.queries)
        self.right: Bools = np.array([
            [self._answer(row) == gold for row in rows]
            for rows, gold in zip(self.shortlist.hits.names.tolist(), self.golds, strict=True)
        ])  # fmt: skip

    def _answer(self, row: int) -> set[int]:
        return set(map(self.index.names.concepts.item, self.known.answer(row)))

    def _gold(self, case: Case) -> frozenset[int]:
        concepts = map(self.index.vocabulary.get, case.ids)
        return frozenset(self.index.positions[c.id] if c else -1 for c in concepts)

    def candidates(self) -> Lists:
        """Only where a choice is to be made; whether to answer at all is the next network's job."""
        weights = self.weights * np.where(self.right.any(axis=1), 1, 0.3)
        return Lists(self.shortlist.features, self.shortlist.hits.names >= 0, self.right, weights)

    def winners(self, model: Model) -> Lists:
        order, features = best_first(self.shortlist, model.candidates(self.shortlist.features))
        right = np.take_along_axis(self.right, order[:, :1], axis=1)
        return Lists(features[:, None], np.ones_like(right), right, self.weights)

    def readings(self, model: Model) -> Lists:
        decider = Decider(self.index, KnownNames(self.index, model.settled), self.ranker, model)
        _, contests, _ = decider.contests(self.queries)
        features, present = decider.features(list(contests.values()))
        right = np.zeros_like(present)
        for row, (i, options) in enumerate(contests.items()):
            right[row, : len(options)] = [option.concepts == self.golds[i] for option in options]
        # A whole that was ruled out is only ever right by one corpus's habit.
        weights = self.weights[list(contests)] * (present[:, 0] | ~right[:, 0])
        return Lists(features, present, right, weights)


def fit_model(sittings: Sequence[Sitting]) -> Model:
    """Each network is fitted on what the ones before it produce."""
    ranking = fit_network(_joined([s.candidates() for s in sittings]), hidden=12, decay=4e-3)
    model = Model(ranking, ranking, ranking, _settled(sittings))
    winners = _joined([sitting.winners(model) for sitting in sittings])
    model = replace(model, confidence=fit_network(winners, hidden=16, decay=1e-3))
    readings = _joined([sitting.readings(model) for sitting in sittings])
    return replace(model, readings=fit_network(readings, hidden=16, decay=5e-4))


def _joined(lists: list[Lists]) -> Lists:
    return Lists(*map(np.concatenate, zip(*(vars(one).values() for one in lists), strict=True)))


def _settled(sittings: Sequence[Sitting]) -> Floats:
    """How often each kind of known name is right, smoothed since many kinds are rare."""
    asked, answered = np.sum([(s.asked, s.answered) for s in sittings], axis=0)
    cells = np.indices(KINDS).reshape(len(KINDS), -1)
    traits = np.hstack([np.eye(size)[cell] for size, cell in zip(KINDS, cells, strict=True)])
    traits = PolynomialFeatures(interaction_only=True).fit_transform(traits)
    regression = LogisticRegression(C=0.01, max_iter=1000).fit(
        np.vstack([traits, traits]),
        np.repeat([1, 0], len(traits)),
        np.concatenate([answered, asked - answered]),
    )
    rates = regression.predict_proba(traits)[:, 1].reshape(KINDS)
    rates[Source.CORRECTION] = 1
    return np.asarray(rates.round(4))
