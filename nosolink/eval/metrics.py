"""Accuracy over mentions and over articles, with bootstrap intervals."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nosolink.arrays import Bools, Floats
from nosolink.eval.outcomes import Outcome

RANKS = (1, 5, 10)
_RESAMPLES = 1000


@dataclass(frozen=True)
class Rate:
    """A fraction and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Scores:
    """Rates by the metric's name, over a number of mentions. With none, there are no rates."""

    mentions: int
    rates: Mapping[str, Rate]

    def to_dict(self) -> dict[str, Any]:
        return {
            "mentions": self.mentions,
            "exact_set": None,
            **{name: rate.value for name, rate in self.rates.items()},
            "intervals": {name: [rate.low, rate.high] for name, rate in self.rates.items()},
        }


def ratios(tallies: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> dict[str, Rate]:
    """Sum each metric's numerators and denominators, which come one an article.

    Whole articles are resampled, since an article repeats its mentions and so its errors.
    """
    counts = np.array(list(tallies.values()), float)
    rng, articles = np.random.default_rng(0), counts.shape[2]
    draws = (
        np.bincount(rng.integers(articles, size=articles), None, articles)
        for _ in range(_RESAMPLES)
    )
    sums = np.array([counts.sum(axis=2), *(counts @ draw for draw in draws)])
    values = sums[..., 0] / np.maximum(sums[..., 1], 1)
    low, high = np.quantile(values[1:], [0.025, 0.975], axis=0).tolist()
    return dict(zip(tallies, map(Rate, values[0].tolist(), low, high, strict=True), strict=True))


def mention_scores(outcomes: Sequence[Outcome]) -> Scores:
    """Exact set, any id at each of `RANKS`, and the mean reciprocal rank."""
    if not outcomes:
        return Scores(0, {})
    ranks = np.array([outcome.rank or np.inf for outcome in outcomes])
    credits: dict[str, Floats | Bools] = {
        "exact_set": np.array([outcome.right for outcome in outcomes]),
        **{f"any_id_at_{k}": ranks <= k for k in RANKS},
        "mrr": 1 / ranks,
    }
    _, articles = np.unique([outcome.article for outcome in outcomes], return_inverse=True)
    sizes = np.bincount(articles)
    tallies = {name: (np.bincount(articles, credit), sizes) for name, credit in credits.items()}
    return Scores(len(outcomes), ratios(tallies))


def document_rates(articles: Sequence[tuple[frozenset[str], frozenset[str]]]) -> dict[str, Rate]:
    """Micro precision, recall and F1 over each article's gold and predicted concepts."""
    return set_rates("document", articles)


def set_rates[T](name: str, articles: Sequence[tuple[Set[T], Set[T]]]) -> dict[str, Rate]:
    both, gold, predicted = np.array([(len(g & p), len(g), len(p)) for g, p in articles]).T
    return ratios(
        {
            f"{name}_precision": (both, predicted),
            f"{name}_recall": (both, gold),
            f"{name}_f1": (2 * both, gold + predicted),
        }
    )
