"""Linking mentions a batch at a time, so that memory does not grow with the file."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nosolink.data.documents import Document, Record
from nosolink.data.tables import Row, cell_text
from nosolink.formats.mentions import Mentions
from nosolink.formats.tally import REFUSED, Outcome, Tally, outcome
from nosolink.formats.writers import open_writer
from nosolink.formats.writers.base import Batch, Writer
from nosolink.search import Link, Linker
from nosolink.search.limits import excess

log = logging.getLogger(__name__)

_BATCH = 4_000_000  # characters
_ROW = 500  # what a row weighs beside its characters, for each candidate
EXPLANATION = 30  # takes as much memory as this many candidates
_CELL = 50
_REMEMBERED = 50_000  # results, of mentions that with their context are at most _SHORT
_SHORT = 200
WARNINGS = 10

Key = tuple[str, str]  # a mention and its context
Result = tuple[Outcome, Any]  # and what the writer made of the link
Linked = tuple[list[Row], list[Result], list[Record]]


@dataclass
class Stream:
    """Links rows and hands them to a writer. `tally` counts what became of them.

    `on_batch` hears the share of the input read, if that is known, and the rows done.
    """

    linker: Linker
    top_k: int = 1
    threshold: float | None = None
    single: bool = False
    explain: bool = False
    on_batch: Callable[[float | None, int], None] = lambda share, count: None
    tally: Tally = field(default_factory=Tally)

    def write(self, mentions: Mentions, output: Path | None, format_: str) -> None:
        """Link mentions into a file, or onto standard output."""
        linked = self._articles if mentions.records else self._rows
        with open_writer(format_, output, mentions, self.linker, self.top_k) as writer:
            for rows, results, records in linked(mentions, writer):
                self.tally.rows.update([found for found, _ in results if found is not REFUSED])
                writer.write(Batch(rows, [rendered for _, rendered in results], records))
                self.on_batch(mentions.share_read(), self.tally.rows.total())

    @property
    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("top_k", "threshold", "single", "explain")}

    @property
    def _candidates(self) -> int:
        """How much a link holds."""
        return self.top_k + EXPLANATION * self.explain

    def _rows(self, mentions: Mentions, writer: Writer) -> Iterator[Linked]:
        table, weight = mentions.table, _ROW * self._candidates
        recent: OrderedDict[Key, Result] = OrderedDict()
        for rows in batches(table.rows, lambda row: weight + row_size(row)):
            keys = mentions.keys(rows)
            known = self._look_up(keys, recent, writer)
            results = []
            for row, key in zip(rows, keys, strict=True):
                if row.fault or key not in known:
                    where, fault = table.where(row.number), row.fault or excess(*key)
                    results.append(self._refused(where, fault, key[0], writer))
                else:
                    results.append(known[key])
            yield rows, results, []

    def _look_up(
        self, keys: list[Key], recent: OrderedDict[Key, Result], writer: Writer
    ) -> dict[Key, Result]:
        """Results for the keys within limits. Real columns repeat, so recent ones are kept."""
        distinct = dict.fromkeys(keys)
        known = {key: recent.pop(key) for key in distinct if key in recent}
        new = [key for key in distinct if key not in known and not excess(*key)]
        texts, contexts = [text for text, _ in new], [context for _, context in new]
        links = self.linker.link_many(texts, contexts=contexts, **self._options)
        known.update(zip(new, (_result(link, writer) for link in links), strict=True))
        recent.update(item for item in known.items() if sum(map(len, item[0])) <= _SHORT)
        while len(recent) > _REMEMBERED // self._candidates:
            recent.popitem(last=False)
        return known

    def _articles(self, mentions: Mentions, writer: Writer) -> Iterator[Linked]:
        def weigh(item: tuple[list[str], Record]) -> int:
            document = item[1].document
            rows = 1 + (1 + self._candidates) * len(document.annotations)
            return len(document.text) + _ROW * rows

        for batch in batches(mentions.records or (), weigh):
            documents = [_within_limits(record.document) for _, record in batch]
            linked = self.linker.link_documents(documents, **self._options)
            rows, results = [], []
            for (file, record), links in zip(batch, map(iter, linked), strict=True):
                article = record.document
                for m in article.mentions:
                    rows.append(Row(0, [*file, article.id, m.start, m.end, m.text]))
                    if fault := excess(m.text, article.text):
                        where = [mentions.table.name, *file, f"article {article.id} at {m.start}"]
                        results.append(self._refused(", ".join(where), fault, m.text, writer))
                    else:
                        results.append(_result(next(links), writer))
            yield rows, results, [record for _, record in batch]

    def _refused(self, where: str, fault: str, text: str, writer: Writer) -> Result:
        self.tally.rows[REFUSED] += 1
        if self.tally.rows[REFUSED] <= WARNINGS:
            log.warning(f"{where}: {fault[:200]}")
        return REFUSED, writer.render(Link(text), fault)


def _result(link: Link, writer: Writer) -> Result:
    return outcome(link), writer.render(link, "")


def _within_limits(document: Document) -> Document:
    fitting = tuple(m for m in document.mentions if not excess(m.text, document.text))
    return replace(document, text=document.text if fitting else "", annotations=fitting)


def row_size(row: Row) -> int:
    try:
        text = "".join(row.cells)
    except TypeError:  # only text formats hold nothing but text
        text = "".join(map(cell_text, row.cells))
    return len(text) + len(row.fault) + _CELL * len(row.cells)


def batches[T](items: Iterable[T], weigh: Callable[[T], int]) -> Iterator[list[T]]:
    batch, weight = [], 0
    for item in items:
        batch.append(item)
        weight += weigh(item)
        if weight >= _BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
