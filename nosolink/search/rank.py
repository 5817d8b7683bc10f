"""The sixth step: put each query's candidates in order, and judge the first."""

from typing import NamedTuple

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.search.model import Columns, Evidence, Model, probabilities
from nosolink.search.retrieve import Shortlist


class Ranking(NamedTuple):
    """Each query's candidates from best to worst, and the probability that the best is right.

    `order` gives their columns in the shortlist. `of_best` is what the confidence was judged by.
    """

    order: Ints
    names: Ints
    scores: Floats
    of_best: Evidence
    confidence: Floats


def rank(shortlist: Shortlist, evidence: Evidence, of_queries: Columns, model: Model) -> Ranking:
    hits = shortlist.hits
    logits = np.where(hits.names >= 0, model.candidates(evidence), -30)
    order = np.argsort(-logits, axis=1, kind="stable")
    rows, best = np.arange(len(order)), order[:, 0]
    chances = probabilities(logits)
    summary = {
        "rank_logit": logits[rows, best],
        "rank_chance": chances[rows, best],
        "chance_of_any_candidate": chances.sum(axis=1),
        **of_queries,
    }
    values = np.hstack([evidence.values[rows, best], np.array(list(summary.values())).T])
    of_best = Evidence((*evidence.names, *summary), values[:, None])
    confidence = probabilities(model.confidence(of_best))[:, 0]
    cells = rows[:, None], order
    return Ranking(order, hits.names[cells], hits.scores[cells], of_best, confidence)
