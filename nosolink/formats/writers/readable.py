"""Results as a table for people to read, with further candidates under each answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nosolink.formats.writers.base import Batch, Writer
from nosolink.formats.writers.explanations import explanation_lines
from nosolink.search import Candidate, Link, Part

_WIDEST = 70  # a longer cell pushes the rest of its own line, and no other
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # a terminal obeys these
_WHY_EXCLUDED = {"negated": "negated", "family": "family history"}


class _Line(NamedTuple):
    mention: str = ""
    id: str = "-"
    name: str = ""
    confidence: str = ""
    matched: str = ""
    score: str = ""
    note: str = ""


class ReadableWriter(Writer):
    _widths: list[int] | None = None

    def render(self, link: Link, fault: str) -> list[_Line | str]:
        """Lines of the table, and then those of the explanation, which has columns of its own."""
        first, *rest = self._lines(link, fault)
        mention = link.text[:80] + "…" if fault else link.text
        first = first._replace(mention=mention, confidence=f"{link.confidence:.2f}")
        return [first, *rest, *(explanation_lines(link.explanation) if link.explanation else ())]

    def _lines(self, link: Link, fault: str) -> Iterator[_Line]:
        groups = [f"under {', '.join(g.name for g in link.roll_up)}"] if link.roll_up else []
        for number, part in enumerate(link.parts, 1):
            notes = part_notes(part) + groups * (number == len(link.parts))
            line = _line(part.candidate)
            yield line._replace(confidence=f"{link.confidence:.2f}", note="; ".join(notes))
        excluded = [(_WHY_EXCLUDED.get(p.assertion), p.candidate) for p in link.excluded]
        if not link.parts and link.reason not in (why for why, _ in excluded):
            yield _Line(name=f"({fault[:200] or link.reason or 'no link'})")
        for why, concept in excluded:
            yield _Line(name=f"({why})", note=f"excluded: {concept.name} ({concept.id})")
        if self.top_k > 1:
            shown = {part.candidate.id for part in link.parts + link.excluded}
            yield from (_line(other) for other in link.candidates if other.id not in shown)

    def write(self, batch: Batch) -> None:
        lines = [line for result in batch.results for line in result]
        if self._widths is None:  # the first batch sets them
            table = [line for line in lines if isinstance(line, _Line)]
            header = _Line(*_Line._fields)
            if not any(line.note for line in table):
                header = header._replace(note="")
            lines.insert(0, header)
            columns = zip(header, *table, strict=True)
            self._widths = [max(len(c) for c in cells if len(c) <= _WIDEST) for cells in columns]
        self.emit(_text(line, self._widths) for line in lines)


def _text(line: _Line | str, widths: list[int]) -> str:
    text = line if isinstance(line, str) else "  ".join(map(str.ljust, line, widths, strict=True))
    return printable(text).rstrip() + "\n"


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _line(found: Candidate) -> _Line:
    return _Line(id=found.id, name=found.name, matched=found.matched, score=f"{found.score:.2f}")


def part_notes(part: Part) -> list[str]:
    """What is unusual about a part."""
    qualifiers = f"qualifiers: {', '.join(part.qualifiers)}" if part.qualifiers else ""
    notes = (part.assertion, part.relation, qualifiers)
    return [note for note in notes if note not in ("present", "exact", "")]
