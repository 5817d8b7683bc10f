"""Annotations as JSON Lines: a line for each document, with a list of `Annotation.to_dict`."""

from nosolink.data import tables
from nosolink.formats.texts.outputs import Annotated, TextWriter
from nosolink.formats.writers.jsonl import closing, free_names, opening


class DocumentWriter(TextWriter):
    def start(self) -> None:
        header = self.mentions.table.header
        text = [] if self.mentions.format in tables.READERS else ["text"]  # a row has its own
        self._keys, self._fields = free_names(header, [*text, "annotations", "error"])

    def write(self, batch: list[Annotated]) -> None:
        self.emit(map(self._line, batch))

    def _line(self, done: Annotated) -> str:
        values = {
            "text": done.text.document.text,
            "annotations": [mention.to_dict() for mention in done.found],
        }
        if done.fault:
            values["error"] = done.fault
        return opening(done.text.row, self._keys) + closing(values, self._fields)
