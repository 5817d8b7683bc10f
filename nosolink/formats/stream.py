"""Linking mentions a batch at a time, so that memory does not grow with the file."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import batched
from operator import length_hint
from pathlib import Path
from typing import Any

import numpy as np

from nosolink.arrays import Ints
from nosolink.data.documents import Document, Record
from nosolink.data.tables import Row
from nosolink.data.tables.blocks import Block, BlockRows
from nosolink.formats.mentions import Key, Mentions
from nosolink.formats.tally import REFUSED, Outcome, Tally, outcome
from nosolink.formats.writers import open_writer
from nosolink.formats.writers.base import Batch, Writer
from nosolink.search import Link, Linker
from nosolink.search.limits import excess

log = logging.getLogger(__name__)

_BATCH = 4_000_000  # characters
_ROW = 500  # what a row weighs beside its characters, for each candidate
_EXPLANATION = 30  # takes as much memory as this many candidates
_CELL = 50
_BLOCK = 40_000  # rows at a time, where they stay in Arrow's columns
_REMEMBERED = 50_000  # results, of mentions that with their context are at most _SHORT
_SHORT = 200
WARNINGS = 10

Result = tuple[Outcome, Any]  # and what the writer made of the link
Linked = tuple[Block | list[Row], list[Result], list[Record], Ints]  # as in a `Batch`


@dataclass
class Job:
    """A linker, with the options for all of an input.

    `on_batch` hears the share of the input read, if that is known, and the mentions done.
    """

    linker: Linker
    top_k: int = 1
    threshold: float | None = None
    single: bool = False
    explain: bool = False
    on_batch: Callable[[float | None, int], None] = lambda share, count: None

    @property
    def _options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("top_k", "threshold", "single", "explain")}

    @property
    def _candidates(self) -> int:
        """How much a link holds."""
        return self.top_k + _EXPLANATION * self.explain


@dataclass
class Stream(Job):
    """Links rows and hands them to a writer. `tally` counts what became of them."""

    tally: Tally = field(default_factory=Tally)

    def write(self, mentions: Mentions, output: Path | None, format_: str) -> None:
        """Link mentions into a file, or onto standard output."""
        linked = self._articles if mentions.records else self._rows
        with open_writer(format_, output, mentions, self.linker, self.top_k) as writer:
            for rows, results, records, codes in linked(mentions, writer):
                counts = np.bincount(codes, minlength=len(results)).tolist()
                for (found, _), count in zip(results, counts, strict=True):
                    if count and found is not REFUSED:
                        self.tally.rows[found] += count
                writer.write(Batch(rows, [rendered for _, rendered in results], records, codes))
                self.on_batch(mentions.share_read(), self.tally.rows.total())

    def _rows(self, mentions: Mentions, writer: Writer) -> Iterator[Linked]:
        recent: OrderedDict[Key, Result] = OrderedDict()
        for rows in self._batches(mentions.table.rows):
            keys, codes = mentions.keys(rows)
            results = self._look_up(keys, mentions, recent, writer)
            too_long = any(found is REFUSED for found, _ in results)
            for place, row in enumerate(rows if too_long or not isinstance(rows, Block) else ()):
                if row.fault or (too_long and results[codes[place]][0] is REFUSED):
                    text, context = mentions.pair(keys[codes[place]])
                    where, fault = mentions.table.where(row.number), excess(text, context)
                    codes[place] = len(results)
                    results.append(self._refused(where, row.fault or fault, text, writer))
            yield rows, results, [], codes

    def _batches(self, rows: Iterator[Row]) -> Iterator[Block | list[Row]]:
        weight = _ROW * self._candidates
        for run in rows.runs() if isinstance(rows, BlockRows) else [rows]:
            if isinstance(run, Block):
                yield from run.split(1 + _BLOCK // self._candidates)
            else:
                yield from batches(run, lambda row: weight + row_size(row))

    def _look_up(
        self, keys: list[Key], mentions: Mentions, recent: OrderedDict[Key, Result], writer: Writer
    ) -> list[Result]:
        """A result for each key. Real columns repeat, so recent ones are kept."""
        refused = REFUSED, writer.render(Link(""), "")
        results, new = [recent.get(key, refused) for key in keys], []
        for place, key in enumerate(keys):
            if results[place] is not refused:
                recent.move_to_end(key)
            elif not excess(*(pair := mentions.pair(key))):
                new.append((place, *pair))
        for some in batched(new, 1 + _BATCH // (_ROW * self._candidates), strict=False):
            _, texts, contexts = zip(*some, strict=True)
            links = self.linker.link_many(texts, contexts=contexts, **self._options)
            for (place, text, context), link in zip(some, links, strict=True):
                results[place] = _result(link, writer)
                if len(text) + len(context) <= _SHORT:
                    recent[keys[place]] = results[place]
        while len(recent) > _REMEMBERED // self._candidates:
            recent.popitem(last=False)
        return results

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
            yield rows, results, [record for _, record in batch], np.arange(len(rows))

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
    """About how much memory a row takes, in characters. A line of JSON can nest much in a cell."""
    held = sum(map(length_hint, row.cells)) + length_hint(row.original or row.fault)
    return held + _CELL * len(row.cells)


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
