"""The figures of one run as tables, and as a picture."""

import math

from benchmarks.figures import table
from benchmarks.peers.bench import Figures

NAMES = {
    "nosolink": "nosolink",
    "gilda": "Gilda",
    "scispacy": "scispaCy",
    "text2term": "text2term",
    "bert": "BERT-base",
}
ROWS = {
    "accuracy": "Exact set on NCBI, strings alone, %",
    "accuracy_in_context": "Exact set on NCBI, whole articles, %",
    "corpus": "Corpus strings a second",
    "unmatched": "Unmatched strings a second",
    "conditions": "Trial conditions a second",
    "conditions_answered": "Trial conditions answered, %",
    "known": "One call, a known name, ms",
    "novel": "One call, a novel name, ms",
    "first_known": "Import, load and first answer, s",
    "first_novel": "The same, on to a novel name, s",
    "build": "Build, s",
    "build_alone": "Build without imports, s",
    "cpu": "Build, processor time, s",
    "memory": "Peak memory, MB",
}
RATES = {"corpus", "unmatched", "conditions"}
SHARES = {"accuracy", "accuracy_in_context", "conditions_answered"}


def number(value: float) -> str:
    """Three significant digits, or all of a whole number's."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def figures_table(figures: dict[str, Figures], *, ratios: bool) -> str:
    """A column a tool. `ratios` adds one for Gilda's figures, if they are of the same run."""
    header = ["", *map(NAMES.__getitem__, figures)]
    rows = [
        [title, *(number(tool[key]) if key in tool else "" for tool in figures.values())]
        for key, title in ROWS.items()
    ]
    if ratios:
        header.append("Times better than Gilda")
        for row, key in zip(rows, ROWS, strict=True):
            row.append(_times_better(key, figures["nosolink"], figures["gilda"]))
    return table(header, rows)


def _times_better(key: str, ours: Figures, theirs: Figures) -> str:
    if key in SHARES:
        return ""
    return f"{ours[key] / theirs[key] if key in RATES else theirs[key] / ours[key]:.2f}"


def picture(figures: dict[str, Figures]) -> str:
    """Accuracy against speed as SVG. A tool timed for speed alone is a dashed line."""
    left, right, top, bottom = 64, 616, 20, 290
    speeds = [math.log10(tool["corpus"]) for tool in figures.values()]
    scores = [tool["accuracy"] / 5 for tool in figures.values() if "accuracy" in tool]
    powers = range(math.floor(min(speeds)), math.ceil(max(speeds) + 0.1) + 1)
    percents = range(5 * math.floor(min(scores) - 0.2), 5 * math.ceil(max(scores) + 0.5) + 1, 5)

    def x(speed: float) -> int:
        return round(left + (right - left) * (math.log10(speed) - powers[0]) / (len(powers) - 1))

    def y(score: float) -> int:
        return round(bottom - (bottom - top) * (score - percents[0]) / (percents[-1] - percents[0]))

    def text(across: float, down: float, words: object, style: str = "") -> str:
        return f'<text x="{across}" y="{down}" {style}>{words}</text>'

    shapes = [
        text(340, 332, "Distinct strings a second (logarithmic)"),
        text(-155, 22, "Exact-set accuracy on NCBI, %", 'transform="rotate(-90)"'),
    ]
    for speed in (10**power for power in powers):
        shapes.append(f'<path d="M{x(speed)} {top}V{bottom}" stroke="#e3e3e3"/>')
        shapes.append(text(x(speed), bottom + 18, f"{speed:,}"))
    for percent in percents:
        shapes.append(f'<path d="M{left} {y(percent)}H{right}" stroke="#e3e3e3"/>')
        shapes.append(text(left - 16, y(percent) + 4, percent))
    for name, tool in figures.items():
        across = x(tool["corpus"])
        if "accuracy" in tool:
            down = y(tool["accuracy"])
            style = 'fill="#0b62c4" font-weight="bold"' if name == "nosolink" else ""
            shapes.append(f'<circle cx="{across}" cy="{down}" r="6" {style}/>')
            beside = 22 if name == "text2term" else -12  # it lies close to scispaCy
            shapes.append(text(across, down + beside, NAMES[name], style))
        else:
            shapes.append(
                f'<path d="M{across} {top}V{bottom}" stroke="#444" stroke-dasharray="4"/>'
            )
            label = f"{NAMES[name]}, speed alone"
            shapes.append(text(across + 6, top + 16, label, 'text-anchor="start"'))
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="650" height="344" viewBox="0 0 650 344"'
            ' font-family="sans-serif" font-size="13" text-anchor="middle" fill="#444">',
            "<title>Accuracy against speed</title>",
            '<rect width="650" height="344" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
