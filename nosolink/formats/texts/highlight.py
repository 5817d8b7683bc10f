"""Annotations for a terminal: the text with its mentions in brackets, and a line for each."""

import os
from collections.abc import Iterator

from nosolink.formats.columns import named
from nosolink.formats.texts.outputs import Annotated, TextWriter
from nosolink.formats.writers.explanations import explanation_lines
from nosolink.formats.writers.readable import part_notes, printable
from nosolink.search import Annotation

_COLOURS = {"present": "1;32", "uncertain": "1;33", "negated": "1;31", "family": "1;36"}
_WIDEST = 50  # a longer cell pushes the rest of its own line, and no other


class HighlightWriter(TextWriter):
    def start(self) -> None:
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._coloured = wanted and self.file.isatty()
        self._gap = ""

    def write(self, batch: list[Annotated]) -> None:
        for done in batch:
            self.emit([self._gap, *(f"{line}\n" for line in self._lines(done))])
            self._gap = "\n"

    def _lines(self, done: Annotated) -> Iterator[str]:
        if self.mentions.format not in ("arguments", "text"):
            yield f"== {printable(done.text.where)}"
        if done.fault:
            yield f"(refused: {printable(done.fault[:200])})"
            return
        yield "".join(self._marked(text, mention) for text, mention in done.pieces()).rstrip()
        yield from ["", *self._listing(done.found)] if done.found else ["(no disease found)"]

    def _marked(self, text: str, mention: Annotation | None) -> str:
        text = "\n".join(map(printable, text.replace("\r\n", "\n").replace("\r", "\n").split("\n")))
        if mention is None:
            return text
        said = "" if mention.assertion == "present" else f": {mention.assertion.upper()}"
        text = f"[{text}{said}]"
        return f"\x1b[{_COLOURS[mention.assertion]}m{text}\x1b[0m" if self._coloured else text

    def _listing(self, found: list[Annotation]) -> Iterator[str]:
        header = ["span", "mention", "assertion", "id", "name", "confidence", ""]
        groups = [list(self._rows(mention)) for mention in found]
        columns = zip(header, *(row for rows in groups for row in rows), strict=True)
        widths = [max(len(c) for c in cells if len(c) <= _WIDEST) for cells in columns]

        def line(cells: list[str]) -> str:
            return printable("  ".join(map(str.ljust, cells, widths, strict=True))).rstrip()

        yield line(header)
        for mention, rows in zip(found, groups, strict=True):
            yield from map(line, rows)
            if mention.link.explanation:
                yield from map(printable, explanation_lines(mention.link.explanation))

    def _rows(self, mention: Annotation) -> Iterator[list[str]]:
        """A row for each concept, and then for each further candidate."""
        link = named(mention)
        span = [f"{mention.start}-{mention.end}", " ".join(mention.text.split()), mention.assertion]
        confidence = f"{link.confidence:.2f}"
        groups = [f"under {', '.join(g.name for g in link.roll_up)}"] if link.roll_up else []
        for part in link.parts:
            notes = [note for note in part_notes(part) if note != mention.assertion] + groups
            yield [*span, part.candidate.id, part.candidate.name, confidence, "; ".join(notes)]
            span = ["", "", ""]
        if not link.parts:
            yield [*span, "-", f"({link.reason or 'no link'})", confidence, ""]
        for other in link.candidates if self.top_k > 1 else ():
            if other.id not in link.ids:
                yield ["", "", "", other.id, other.name, "", "candidate"]
