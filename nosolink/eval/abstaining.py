"""How far confidence can be trusted: precision against coverage, calibration, and refusals."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from nosolink.eval.outcomes import Outcome

BINS = 10


@dataclass(frozen=True)
class OperatingPoint:
    """At a `threshold`, the share of mentions answered, and the share of those that are right."""

    threshold: float
    coverage: float
    precision: float


@dataclass(frozen=True)
class ConfidenceBin:
    """Answers of like confidence: their number, mean confidence, and the share that is right."""

    mentions: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Refusals:
    """Of `mentions` that have no right answer, how many got none at the default threshold."""

    mentions: int
    refused: int

    @property
    def share(self) -> float | None:
        return self.refused / self.mentions if self.mentions else None


@dataclass(frozen=True)
class Abstaining:
    """`curve` has a point for each distinct confidence, from the highest down."""

    curve: Sequence[OperatingPoint]
    bins: Sequence[ConfidenceBin]
    wanted_precision: float
    refusals: Mapping[str, Refusals]

    @classmethod
    def of(
        cls, outcomes: Sequence[Outcome], precision: float, refusals: Mapping[str, Refusals]
    ) -> Self:
        """A mention that gets no answer at any threshold lowers coverage and nothing else."""
        answers = [outcome for outcome in outcomes if outcome.best]
        confidence = np.array([outcome.link.confidence for outcome in answers], float)
        right = np.array([outcome.best == outcome.gold for outcome in answers], float)

        negated, levels = np.unique(-confidence, return_inverse=True)
        answered, hits = np.bincount(levels).cumsum(), np.bincount(levels, right).cumsum()
        points = np.column_stack([-negated, answered / len(outcomes), hits / answered])

        cells = np.clip(confidence * BINS, 0, BINS - 1).astype(int)
        bins = [
            ConfidenceBin(
                int(inside.sum()), float(confidence[inside].mean()), float(right[inside].mean())
            )
            for inside in (cells == cell for cell in np.unique(cells))
        ]
        return cls([OperatingPoint(*point) for point in points.tolist()], bins, precision, refusals)

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy (ECE)."""
        gaps = sum(b.mentions * abs(b.confidence - b.accuracy) for b in self.bins)
        return gaps / max(1, sum(b.mentions for b in self.bins))

    @property
    def for_precision(self) -> OperatingPoint | None:
        """The lowest threshold that gives the wanted precision, if any does."""
        return next((p for p in reversed(self.curve) if p.precision >= self.wanted_precision), None)

    def at(self, threshold: float) -> OperatingPoint | None:
        """What a threshold gives, unless it leaves nothing answered."""
        point = next((p for p in reversed(self.curve) if p.threshold >= threshold), None)
        return point and OperatingPoint(threshold, point.coverage, point.precision)

    def to_dict(self) -> dict[str, Any]:
        return {
            "calibration_error": self.calibration_error,
            "wanted_precision": self.wanted_precision,
            "for_precision": self.for_precision and asdict(self.for_precision),
            "refused": {
                kind: {"mentions": refusals.mentions, "share": refusals.share}
                for kind, refusals in self.refusals.items()
            },
            "curve": [asdict(point) for point in self.deciles()],
            "reliability": list(map(asdict, self.bins)),
        }

    def deciles(self) -> list[OperatingPoint]:
        """The curve at thresholds 0, 0.1 and so on."""
        return [point for step in range(BINS) if (point := self.at(step / BINS))]
