"""An evaluation's figures as tables of text, for the terminal and for the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nosolink.eval.abstaining import Abstaining
from nosolink.eval.evaluation import Evaluation
from nosolink.eval.metrics import RANKS, Rate, Scores

_METRICS = {
    "exact_set": "Exact set",
    **{f"any_id_at_{k}": f"Any id @{k}" for k in RANKS},
    "mrr": "Mean reciprocal rank",
    "document_precision": "Document precision",
    "document_recall": "Document recall",
    "document_f1": "Document F1",
}
SUBSET_LABELS = {
    "novel": "Novel mentions",
    "refined": "Refined",
    "seen": "Seen concepts",
    "unseen": "Unseen concepts",
    "abbreviations": "Abbreviations",
    "composites": "Composites",
}
REFUSAL_LABELS = {
    "non_diseases": "Distinct non-diseases refused",
    "removed_concepts": "Mentions of removed concepts refused",
}


@dataclass(frozen=True)
class FigureTable:
    """The first column names the rows, and the others hold figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"


def interval(rate: Rate) -> str:
    """Nothing if the articles all agree, or there is one: resampling then says nothing."""
    return f"{percent(rate.low)}-{percent(rate.high)}" if rate.low < rate.high else "-"


def summary(evaluation: Evaluation) -> str:
    """What was scored, and what was not."""
    mentions, articles = len(evaluation.outcomes), len(evaluation.documents)
    text = f"Mentions: {mentions:,}. Articles: {articles:,}. Threshold: {evaluation.threshold:g}."
    if unanswered := mentions - evaluation.answered:
        text += f" Unanswered: {unanswered:,}."
    if evaluation.unlabelled:
        text += f" Left out for having no gold id: {evaluation.unlabelled:,}."
    if evaluation.outside_vocabulary:
        text += f" With a gold id outside the vocabulary: {evaluation.outside_vocabulary:,}."
    return text


def tables(evaluation: Evaluation) -> list[FigureTable]:
    rates = evaluation.overall.rates
    overall = [
        [_METRICS[name], percent(rate.value), interval(rate)] for name, rate in rates.items()
    ]
    subsets = {SUBSET_LABELS[name]: scores for name, scores in evaluation.subsets.items()}
    found = [FigureTable(["Metric", "%", "95% interval"], overall), breakdown("Subset", subsets)]
    return [*found, abstaining_table(evaluation.abstaining)] if evaluation.abstaining else found


def breakdown(title: str, groups: Mapping[str, Scores]) -> FigureTable:
    """A row for each group of mentions."""
    rows = []
    for label, scores in groups.items():
        cells = ["-"] * (2 + len(RANKS))
        if exact := scores.rates.get("exact_set"):
            ranked = (percent(scores.rates[f"any_id_at_{k}"].value) for k in RANKS)
            cells = [percent(exact.value), interval(exact), *ranked]
        rows.append([label, f"{scores.mentions:,}", *cells])
    return FigureTable(
        [title, "Mentions", "Exact set", "95% interval", *(f"@{k}" for k in RANKS)], rows
    )


def abstaining_table(abstaining: Abstaining) -> FigureTable:
    wanted, point = f"{100 * abstaining.wanted_precision:g}% precision", abstaining.for_precision
    rows = [
        ["Calibration error", f"{abstaining.calibration_error:.3f}"],
        [f"Threshold for {wanted}", f"{point.threshold:g}" if point else "none"],
        [f"Mentions answered at {wanted}", f"{percent(point.coverage if point else 0)}%"],
    ]
    rows += [
        [f"{REFUSAL_LABELS[kind]} by default", f"{percent(found.share)}% of {found.mentions:,}"]
        for kind, found in abstaining.refusals.items()
        if found.mentions
    ]
    return FigureTable(["Abstaining", ""], rows)
