"""Annotations as PubTator or BioC. A record of the same format keeps all but its diseases."""

from nosolink.data import bioc, pubtator
from nosolink.data.documents import Annotation, Described, Record
from nosolink.formats.texts.inputs import Text
from nosolink.formats.texts.outputs import Annotated, TextWriter


class PubTatorWriter(TextWriter):
    def write(self, batch: list[Annotated]) -> None:
        for done in batch:
            record = done.text.record
            if not isinstance(record, pubtator.PubTatorRecord):
                record = pubtator.as_record(done.text.document)
            self.emit([record.with_mentions(_described(done))])


class BioCWriter(TextWriter):
    _closing: str | None = None

    def write(self, batch: list[Annotated]) -> None:
        for done in batch:
            record = _as_bioc(done.text)
            if self._closing is None:
                opening, self._closing = record.frame
                self.emit([opening])
            self.emit([record.with_mentions(_described(done))])

    def finish(self) -> None:
        self.emit([self._closing] if self._closing else bioc.FRAME)


def _as_bioc(text: Text) -> Record:
    return (
        text.record if isinstance(text.record, bioc.BioCRecord) else bioc.as_record(text.document)
    )


def _described(done: Annotated) -> list[Described]:
    return [
        (
            Annotation(found.start, found.end, found.text, ids=tuple(found.ids)),
            {"assertion": found.assertion, "confidence": f"{found.confidence:.3f}"},
        )
        for found in done.found
    ]
