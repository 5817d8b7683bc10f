"""Scoring a linker, or any other system, against annotated articles."""

from nosolink.eval.evaluation import Evaluation, System, evaluate
from nosolink.eval.outcomes import Outcome

__all__ = ["Evaluation", "Outcome", "System", "evaluate"]
