"""Results as the PubTator or BioC that came in, with the ids of its diseases filled in."""

import logging
from itertools import islice

from nosolink.data.documents import Written
from nosolink.formats.writers.base import Batch, Output, Writer
from nosolink.search import Link

log = logging.getLogger(__name__)


class RecordOutput(Output):
    """Records within the frame of the first."""

    closing: str | None = None
    _lost = 0

    def put(self, frame: tuple[str, str], written: Written) -> None:
        if self.closing is None:
            opening, self.closing = frame
            self.emit([opening])
        self.emit([written.text])
        self._lost += written.lost_relations

    def finish(self) -> None:
        self.emit([self.closing or ""])
        if self._lost:
            name, why = self.mentions.table.name, "whose disease no longer has an id or a span"
            log.warning(f"{name}: left out relations {why}: {self._lost:,}")


class RecordWriter(RecordOutput, Writer):
    def render(self, link: Link, fault: str) -> list[str]:
        """These formats cannot say that a disease is denied, so an excluded one gets no id."""
        return link.ids

    def write(self, batch: Batch) -> None:
        ids = iter(batch.results)
        for record in batch.records:
            own = list(islice(ids, len(record.document.mentions)))
            self.put(record.frame, record.with_ids(own))
