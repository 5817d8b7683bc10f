"""Running text: find its diseases, link them, and read what it says of each."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from nosolink.background import in_turns
from nosolink.finder import Span
from nosolink.search.limits import MENTION_LIMIT
from nosolink.search.reading.assertion import strongest
from nosolink.search.reading.prose import assertions
from nosolink.search.results import Annotation, Assertion, Link

_BATCH = 100_000  # characters at a time, which bounds memory

type Groups = list[tuple[str, list[str]]]  # texts, each with its mentions


def annotate(
    texts: Sequence[str],
    find: Callable[[list[str]], list[list[Span]]],
    link: Callable[[Groups], list[list[Link]]],
) -> list[list[Annotation]]:
    def annotate_batch(batch: list[str]) -> Iterator[list[Annotation]]:
        found = [
            [span for span in spans if span.end - span.start <= MENTION_LIMIT]
            for spans in find(batch)
        ]
        pairs = zip(batch, found, strict=True)
        linked = link([(text, [text[s.start : s.end] for s in spans]) for text, spans in pairs])
        for text, spans, links in zip(batch, found, linked, strict=True):
            said = assertions(text, [(span.start, span.end) for span in spans])
            yield list(map(_annotation, spans, links, said, strict=True))

    batches = in_turns(lambda batch: list(annotate_batch(batch)), list(_batches(texts)))
    return list(chain.from_iterable(batches))


def _annotation(span: Span, link: Link, said: Assertion) -> Annotation:
    """The span's own words may assert too, as "no fever" does."""
    own = {part.assertion for part in link.parts or link.excluded}
    return Annotation(span.start, span.end, link, strongest(said, *own) if len(own) == 1 else said)


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and size + len(text) > _BATCH:
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text) + 1
    if batch:
        yield batch
