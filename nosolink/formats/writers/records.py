"""Results as the PubTator or BioC that came in, with the ids of its diseases filled in."""

from itertools import islice

from nosolink.formats.writers.base import Batch, Writer
from nosolink.search import Link


class RecordWriter(Writer):
    _closing: str | None = None

    def render(self, link: Link, fault: str) -> list[str]:
        """These formats cannot say that a disease is denied, so an excluded one gets no id."""
        return link.ids

    def write(self, batch: Batch) -> None:
        if self._closing is None:
            opening, self._closing = batch.records[0].frame
            self.emit([opening])
        ids = iter(batch.results)
        self.emit(r.with_ids(list(islice(ids, len(r.document.mentions)))) for r in batch.records)

    def finish(self) -> None:
        self.emit([self._closing or ""])
