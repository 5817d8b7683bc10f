"""A link's explanation, as lines for people to read."""

from collections.abc import Iterator, Sequence

from nosolink.search.results import Explanation, Weighed

_INDENT = "    "


def explanation_lines(explanation: Explanation) -> list[str]:
    """The route, the candidates by number, and their evidence side by side."""
    lines = list(explanation.route)
    if weighed := explanation.candidates:
        lines += ["", *_candidates(weighed), "", *_evidence(weighed)]
    return ["", *(_INDENT + line for line in lines), ""]


def _candidates(weighed: Sequence[Weighed]) -> Iterator[str]:
    for number, found in enumerate((each.candidate for each in weighed), 1):
        yield f"#{number} {found.id} {found.name}, matched as {found.matched!r}"


def _evidence(weighed: Sequence[Weighed]) -> Iterator[str]:
    """A row for each feature, unless it is 0 for every candidate."""
    names = dict.fromkeys(name for each in weighed for name in each.evidence)
    rows = {"evidence": [f"#{number}" for number in range(1, len(weighed) + 1)]}
    for name in names:
        values = [each.evidence.get(name) for each in weighed]
        if any(values):
            rows[name] = ["" if value is None else f"{value:.2f}" for value in values]
    width = max(map(len, rows))
    for name, cells in rows.items():
        yield name.ljust(width) + "".join(f" {cell:>7}" for cell in cells)
    if hidden := len(names) + 1 - len(rows):
        yield f"({hidden} more, all 0)"
