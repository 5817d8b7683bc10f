"""Choosing one concept for a key that is not a known name."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.text import is_short_form
from nosolink.encoder.features import numbered
from nosolink.indexer.nearest import DEPTH, Hits, Nearest
from nosolink.search.evidence import Evidence, Query
from nosolink.search.initials import Initials
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Model, probabilities
from nosolink.search.spelling import Speller

WIDTH = 8  # candidates weighed for each query
_TYPICAL_ODDS = 4.0
# Steps of the golden ratio, since even ones could meet every concept at its preferred name.
_SPREAD = [i * 0.618034 % 1 for i in range(200)]


class Shortlist(NamedTuple):
    """Each query's candidates, their features, and what the lexicon says of the query itself."""

    hits: Hits
    features: Floats
    disease_odds: Floats
    listed: Bools


class Ranking(NamedTuple):
    """Each query's candidates from best to worst, and the probability that the best is right."""

    names: Ints
    scores: Floats
    confidence: Floats


class Ranker:
    """Takes the nearest concepts and weighs the evidence for each."""

    def __init__(self, nearest: Nearest, lexicon: Lexicon) -> None:
        self._nearest, self._index, self._lexicon = nearest, nearest.index, lexicon
        self._speller = Speller(self._index.profile, lexicon.words)
        self._evidence = Evidence(self._index)
        # A user's vocabulary of phenotypes or drugs must not have its own kind refused.
        keys = self._index.names.keys
        sample = [keys[int(place * len(keys))] for place in _SPREAD]
        self._only_diseases = np.mean(lexicon.judge(sample)[0] > 0) > 0.8

    def encode(self, keys: Sequence[str]) -> Floats:
        return self._index.encoder.encode_keys(list(map(self._speller.correct, keys)))

    def rank(self, queries: Sequence[Query], model: Model) -> Ranking:
        shortlist = self.shortlist(queries)
        order, features = best_first(shortlist, model.candidates(shortlist.features))
        rows = np.arange(len(order))[:, None]
        confidence = probabilities(model.confidence(features[:, None]))[:, 0]
        return Ranking(
            shortlist.hits.names[rows, order], shortlist.hits.scores[rows, order], confidence
        )

    def shortlist(self, queries: Sequence[Query]) -> Shortlist:
        # Texts that differ in case, or come from different articles, are searched once.
        typed, asked = numbered([query.key for query in queries])
        keys = list(map(self._speller.correct, typed))
        vectors = self._index.encoder.encode_keys(keys)
        hits = self._nearest.pool(vectors, DEPTH, WIDTH).of(asked)
        keys, vectors = [keys[i] for i in asked.tolist()], vectors[asked]
        initials = np.zeros(hits.names.shape, np.int64)
        short = np.array([is_short_form(query.text.strip()) for query in queries])
        for i in short.nonzero()[0].tolist():
            initials[i] = self._initials.add(queries[i].key, vectors[i], hits.of(i))
        concepts = self._index.names.concepts[hits.names]
        preferred = self._nearest.score(vectors, self._index.profile.preferred[concepts])
        features = self._evidence.features(queries, keys, short, hits, preferred, initials)
        odds, listed = self._lexicon.judge(typed)
        odds, listed = odds[asked], listed[asked]
        # "all" is a word, and "ALL" a leukemia.
        listed &= ~(short & (hits.scores[:, 0] > 0.999))
        if not self._only_diseases:
            odds[:], listed[:] = _TYPICAL_ODDS, False
        return Shortlist(hits, features, odds, listed)

    @cached_property
    def _initials(self) -> Initials:
        return Initials(self._nearest)


def best_first(shortlist: Shortlist, logits: Floats) -> tuple[Ints, Floats]:
    """The order of each query's candidates, and what the confidence in the first is judged by."""
    logits = np.where(shortlist.hits.names >= 0, logits, -30)
    order = np.argsort(-logits, axis=1, kind="stable")
    rows, best = np.arange(len(order)), order[:, 0]
    chances = probabilities(logits)
    odds = shortlist.disease_odds
    summary = [
        logits[rows, best],
        chances[rows, best],
        chances.sum(axis=1),
        np.tanh(odds / 4),
        shortlist.listed,
    ]
    return order, np.concatenate([shortlist.features[rows, best], np.array(summary).T], axis=1)
