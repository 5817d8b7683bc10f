"""Results as a table for people to read, with further candidates under each answer."""

import re

from nosolink.formats.writers.base import Batch, Writer
from nosolink.search import Candidate, Link

_HEADER = ("mention", "id", "name", "confidence", "matched", "score")
_WIDEST = 70  # a longer cell pushes the rest of its own line, and no other
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # which a terminal would obey


class ReadableWriter(Writer):
    _widths: list[int] | None = None

    def render(self, link: Link, fault: str) -> list[tuple[str, ...]]:
        confidence = f"{link.confidence:.2f}"
        lines = [_line(part.candidate, confidence) for part in link.parts]
        if not lines:
            lines = [("", "-", f"({fault[:200] or 'no link'})", confidence, "", "")]
        if self.top_k > 1:
            lines += [_line(other, "") for other in link.candidates if other.id not in link.ids]
        lines[0] = (link.text[:80] + "…" if fault else link.text, *lines[0][1:])
        return [tuple(_CONTROL.sub(" ", cell) for cell in line) for line in lines]

    def write(self, batch: Batch) -> None:
        lines = [line for result in batch.results for line in result]
        if self._widths is None:  # the first batch sets them
            lines.insert(0, _HEADER)
            columns = zip(*lines, strict=True)
            self._widths = [max(len(c) for c in cells if len(c) <= _WIDEST) for cells in columns]
        self.emit(
            "  ".join(map(str.ljust, line, self._widths, strict=True)).rstrip() + "\n"
            for line in lines
        )


def _line(candidate: Candidate, confidence: str) -> tuple[str, ...]:
    return "", candidate.id, candidate.name, confidence, candidate.matched, f"{candidate.score:.2f}"
