"""An evaluation as one HTML page that needs no other file and runs no script."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from typing import Any

from nosolink.eval.abstaining import Abstaining
from nosolink.eval.evaluation import Evaluation
from nosolink.eval.plots import precision_plot, reliability_plot
from nosolink.eval.rows import mention_rows
from nosolink.eval.tables import FigureTable, summary, tables

ERROR_LIMIT = 1_000  # distinct errors shown
_CONTEXT = 50  # characters on each side of a mention


def render_report(evaluation: Evaluation, title: str) -> str:
    style = files("nosolink.eval").joinpath("report.css").read_text(encoding="utf-8")
    overall, subsets, *abstaining = map(_figures, tables(evaluation))
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{style}</style><h1>{escape(title)}</h1>",
        f"<p>{summary(evaluation)}</p>",
        *(f'<p class="warning">{warning}</p>' for warning in evaluation.warnings),
        f'<h2>Accuracy</h2><div class="side">{overall}{subsets}</div>',
    ]
    if evaluation.abstaining:
        parts += ["<h2>Confidence</h2>", *abstaining, _plots(evaluation.abstaining)]
    return "\n".join([*parts, _errors(evaluation), "</html>\n"])


def _table(header: Iterable[str], rows: Iterable[Iterable[str]], style: str = "") -> str:
    """The cells are HTML."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="scroll {style}"><table><tr>{head}</tr>\n{body}</table></div>'


def _figures(table: FigureTable) -> str:
    return _table(map(escape, table.header), (map(escape, row) for row in table.rows))


def _plots(abstaining: Abstaining) -> str:
    return (
        f'<div class="side"><figure>{precision_plot(abstaining)}<figcaption>Precision against '
        "coverage as the threshold falls. The dashed line is the wanted precision.</figcaption>"
        f"</figure><figure>{reliability_plot(abstaining)}<figcaption>Reliability. Below the dashed "
        "line, confidence is too high. A larger dot holds more mentions.</figcaption>"
        "</figure></div>"
    )


def _errors(evaluation: Evaluation) -> str:
    """Each distinct error once, in the place where it first occurs."""
    groups: dict[tuple[str, ...], list[tuple[Mapping[str, Any], str]]] = defaultdict(list)
    for outcome, row in zip(evaluation.outcomes, mention_rows(evaluation), strict=True):
        if not outcome.right:
            text = evaluation.documents[outcome.article].text
            groups[row["text"].lower(), row["gold"], row["predicted"]].append((row, text))
    if not groups:
        return "<h2>Errors</h2><p>None.</p>"
    ordered = sorted(groups.values(), key=lambda g: (-len(g), -(g[0][0]["confidence"] or 0)))
    header = ["Mention", "Gold", "Predicted", "Confidence", "Gold rank", "Times"]
    rows = ([*_error(*group[0]), str(len(group))] for group in ordered[:ERROR_LIMIT])
    shown = (
        f"the {ERROR_LIMIT:,} commonest are shown"
        if len(groups) > ERROR_LIMIT
        else "commonest first"
    )
    return (
        f"<h2>Errors</h2><p>{sum(map(len, ordered)):,} by exact set, {len(groups):,} distinct; "
        f"{shown}.</p>{_table(header, rows, 'errors')}"
    )


def _error(row: Mapping[str, Any], article: str) -> list[str]:
    around = article[max(0, row["start"] - _CONTEXT) : row["end"] + _CONTEXT]
    matched = f"matched “{row['matched']}”" if row["matched"] else ""
    return [
        _cell(row["text"], f"{row['article']}: …{around}…"),
        _cell(row["gold_names"].replace("|", "; "), row["gold"].replace("|", ", ")),
        _cell(
            row["predicted_names"].replace("|", "; ") or "(no answer)",
            row["predicted"].replace("|", ", "),
            matched,
        ),
        "–" if row["confidence"] is None else f"{row['confidence']:.2f}",
        str(row["gold_rank"] or "–"),
    ]


def _cell(text: str, *notes: str) -> str:
    return escape(text) + "".join(f"<small>{escape(note)}</small>" for note in notes if note)
