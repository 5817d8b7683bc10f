"""Scoring a linker, or any other system, against annotated articles."""

from nosolink.eval.evaluation import Evaluation, System, evaluate
from nosolink.eval.finding import FindingScores, evaluate_finding
from nosolink.eval.outcomes import Outcome
from nosolink.eval.predictions import evaluate_predictions
from nosolink.eval.subsets import Background

__all__ = [
    "Background",
    "Evaluation",
    "FindingScores",
    "Outcome",
    "System",
    "evaluate",
    "evaluate_finding",
    "evaluate_predictions",
]
