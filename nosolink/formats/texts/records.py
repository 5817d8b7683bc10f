"""Annotations as PubTator or BioC. A record of the same format keeps all but its diseases."""

from nosolink.data import bioc, bioc_json, pubtator
from nosolink.data.bioc_json import BioCJsonRecord
from nosolink.data.documents import Annotation, Described
from nosolink.formats.texts.inputs import Text
from nosolink.formats.texts.outputs import Annotated, TextWriter
from nosolink.formats.writers.records import RecordOutput


class PubTatorWriter(RecordOutput, TextWriter):
    def write(self, batch: list[Annotated]) -> None:
        for done in batch:
            record = done.text.record
            if not isinstance(record, pubtator.PubTatorRecord):
                record = pubtator.as_record(done.text.document)
            self.put(record.frame, record.with_mentions(_described(done)))


class BioCWriter(RecordOutput, TextWriter):
    def write(self, batch: list[Annotated]) -> None:
        for done in batch:
            record = done.text.record
            if not isinstance(record, bioc.BioCRecord):
                record = bioc.as_record(done.text.document)
            self.put(record.frame, record.with_mentions(_described(done)))

    def finish(self) -> None:
        self.closing = self.closing or "".join(bioc.FRAME)
        super().finish()


class BioCJsonWriter(RecordOutput, TextWriter):
    """A file of BioC JSON keeps its shape. Any other input becomes one collection."""

    def write(self, batch: list[Annotated]) -> None:
        for done in batch:
            record, frame = done.text.record, ("", "")
            if self.mentions.format != "biocjson" or record is None:
                record, frame = self._listed(done.text), bioc_json.FRAME
            self.put(frame, record.with_mentions(_described(done)))

    def _listed(self, text: Text) -> BioCJsonRecord:
        read = text.record
        inner = read.record if isinstance(read, BioCJsonRecord) else bioc.as_record(text.document)
        return BioCJsonRecord(inner, before="" if self.closing is None else ",\n")

    def finish(self) -> None:
        if self.closing is None:
            self.emit(bioc_json.FRAME)
        super().finish()


def _described(done: Annotated) -> list[Described]:
    return [
        (
            Annotation(found.start, found.end, found.text, ids=tuple(found.ids)),
            {"assertion": found.assertion, "confidence": f"{found.confidence:.3f}"},
        )
        for found in done.found
    ]
