"""Annotating documents a batch at a time, so that memory does not grow with the input."""

import logging
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from nosolink.data import articles
from nosolink.data.documents import Passage
from nosolink.data.files import require_free, staged
from nosolink.formats.mentions import ReadOptions
from nosolink.formats.stream import WARNINGS, Job, batches, row_size
from nosolink.formats.texts.inputs import TOO_LONG, Text, Texts, open_texts
from nosolink.formats.texts.outputs import Annotated, open_text_writer
from nosolink.formats.texts.tally import MentionTally
from nosolink.formats.writers.readable import printable
from nosolink.search import Annotation
from nosolink.search.limits import CONTEXT_LIMIT

log = logging.getLogger(__name__)


@dataclass
class TextStream(Job):
    """Annotates documents and hands them to a writer. `tally` counts what was found."""

    tally: MentionTally = field(default_factory=MentionTally)

    def write(self, texts: Texts, output: Path | None, format_: str) -> None:
        """Annotate into a file, or onto standard output."""
        with open_text_writer(format_, output, texts, self.linker, self.top_k) as writer:
            for batch in batches(texts.items, self._weigh):
                writer.write(self._annotated(batch))
                self.on_batch(texts.share_read(), self.tally.assertions.total())

    def write_folder(
        self, folder: Path, files: list[Path], output: Path, options: ReadOptions
    ) -> None:
        """PubTator and BioC keep their names and formats. Other files get a .jsonl each."""
        require_free(output)
        with staged(output) as scratch:
            for file in files:
                target = scratch / file.relative_to(folder)
                with open_texts(file, options, in_folder=True) as texts:
                    if texts.format in articles.READERS and not self.explain:
                        self.write(texts, target, texts.format)
                    else:
                        self.write(texts, target.with_name(f"{target.name}.jsonl"), "jsonl")

    def _weigh(self, text: Text) -> int:
        """What is found in a text takes several times its memory, and more for each candidate."""
        size = len(text.document.text) + 100 * (1 + len(text.document.annotations))
        return size * (3 + self._candidates) + row_size(text.row)

    def _annotated(self, batch: list[Text]) -> list[Annotated]:
        pieces = [list(map(_closed, text.document.passages)) for text in batch]
        prose = ["".join(some).rstrip() for some in pieces]
        faults = list(map(_fault, batch, prose, strict=True))
        accepted = ["" if fault else text for text, fault in zip(prose, faults, strict=True)]
        found = self.linker.annotate_many(accepted, **self._options)
        done = []
        for text, some, spans, fault in zip(batch, pieces, found, faults, strict=True):
            self.tally.count(spans, refused=bool(fault))
            if fault and self.tally.refused <= WARNINGS:
                log.warning(printable(f"{text.where}: {fault[:200]}"))
            done.append(Annotated(text, _placed(spans, some, text.document.passages), fault))
        return done


def _fault(text: Text, prose: str) -> str:
    too_long = max(len(prose), len(text.document.text)) > CONTEXT_LIMIT
    return text.row.fault or (TOO_LONG if too_long else "")


def _closed(passage: Passage) -> str:
    """A title with no full stop must not run on into the abstract."""
    return passage.text + (" " if passage.text.endswith((".", "?", "!")) else "\n\n")


def _placed(
    spans: list[Annotation], pieces: list[str], passages: Sequence[Passage]
) -> list[Annotation]:
    """From offsets in the joined pieces to those of the document."""
    starts = [0, *accumulate(map(len, pieces))]
    placed = []
    for span in spans:
        place = bisect_right(starts, span.start) - 1
        shift = passages[place].start - starts[place]
        placed.append(
            replace(span, start=span.start + shift, end=span.end + shift) if shift else span
        )
    return placed
