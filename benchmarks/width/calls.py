"""Python calls on a linker that is loaded already."""

import statistics
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import polars as pl
import pyarrow as pa
import spacy
from spacy.tokens import Doc
from spacy.util import filter_spans

import nosolink.integrations.spacy  # noqa: F401  # registers the component, even in a checkout
from benchmarks.figures import table
from benchmarks.peers.report import number
from benchmarks.peers.worker import stopwatch
from benchmarks.width.workload import Workload
from nosolink.data.documents import Annotation, Document
from nosolink.integrations import link_column


class Interface(NamedTuple):
    """A call, and the untimed making of its argument. `largest` counts its runs of a million."""

    call: Callable[[Any], Any]
    argument: Callable[[Sequence[Any]], Any] = list
    largest: int = 0


class Timer:
    def __init__(self, load: Workload, interface: Interface, warm_up: Sequence[Any]) -> None:
        self._call, self._argument, _ = interface
        self._call(self._argument(warm_up))
        self._seconds = stopwatch(load.clock)

    def _median(self, batches: Sequence[Sequence[Any]]) -> float:
        return statistics.median(self._seconds(self._call, self._argument(b)) for b in batches)

    def one(self, items: Sequence[Any]) -> str:
        return number(1000 * self._median([[item] for item in items[:100]]))

    def rate(self, items: Sequence[Any], mentions: int | None = None) -> str:
        repeats = 3 if len(items) <= 1000 else 1
        return number((mentions or len(items)) / self._median([items] * repeats))


def component(load: Workload) -> Interface:
    """The spaCy component alone, on Docs that have their entities."""
    nlp = spacy.blank("en")
    pipe: Any = nlp.add_pipe("nosolink", config={"index": str(load.index), "device": "cpu"})

    def doc(article: Document | str) -> Doc:
        if isinstance(article, str):
            article = Document("", article, (Annotation(0, len(article), article),))
        made = nlp.make_doc(article.text)
        span = partial(made.char_span, label="DISEASE", alignment_mode="expand")
        made.set_ents(filter_spans(filter(None, (span(m.start, m.end) for m in article.mentions))))
        return made

    return Interface(lambda docs: list(pipe.pipe(docs)), lambda items: list(map(doc, items)))


def strings(load: Workload) -> str:
    linker, column = load.linker, partial(link_column, linker=load.linker)
    interfaces = {
        "`link`, in a loop": Interface(lambda texts: list(map(linker.link, texts))),
        "`link_many`": Interface(linker.link_many, largest=2),
        "`link_many`, top 10": Interface(partial(linker.link_many, top_k=10), largest=1),
        "`search`, top 10": Interface(linker.search, largest=1),
        "`link_column`, pandas": Interface(column, pd.Series, 1),
        "`link_column`, Polars": Interface(column, pl.Series, 1),
        "`link_column`, Arrow": Interface(column, pa.array, 1),
        "spaCy, a Doc each": component(load),
    }
    kinds, rows = (load.corpus, load.unmatched), []
    largest = load.repeating(load.many), load.never_repeating(load.many)
    for name, interface in interfaces.items():
        timer = Timer(load, interface, load.warm_up)
        small = [*map(timer.one, kinds), *(timer.rate(texts[:1000]) for texts in kinds)]
        large = [timer.rate(t) if i < interface.largest else "" for i, t in enumerate(largest)]
        rows.append([name, *small, *large])
    header = ["", "One corpus string, ms", "One unmatched, ms", "1,000 corpus strings, /s"]
    header += ["1,000 unmatched, /s", f"{load.many:,} repeating, /s", f"{load.many:,} new, /s"]
    return table(header, rows)


def articles(load: Workload) -> str:
    linker, documents = load.linker, [article for article in load.articles if article.mentions]

    def with_contexts(batch: Sequence[Document]) -> tuple[list[str], list[str]]:
        texts = [mention.text for document in batch for mention in document.mentions]
        return texts, [document.text for document in batch for _ in document.mentions]

    interfaces = {
        "`link` with `context`, in a loop": Interface(
            lambda pair: [linker.link(t, context=c) for t, c in zip(*pair, strict=True)],
            with_contexts,
        ),
        "`link_many` with `contexts`": Interface(
            lambda pair: linker.link_many(pair[0], contexts=pair[1]), with_contexts
        ),
        "`link_documents`": Interface(linker.link_documents),
        "spaCy": component(load),
    }
    batches = documents[::25], documents
    counts, rows = [sum(len(d.mentions) for d in batch) for batch in batches], []
    for name, interface in interfaces.items():
        timer = Timer(load, interface, documents[1::25])
        rows.append([name, timer.one(batches[0]), *map(timer.rate, batches, counts, strict=True)])
    return table(["", "One article, ms", *(f"{count:,} mentions, /s" for count in counts)], rows)
