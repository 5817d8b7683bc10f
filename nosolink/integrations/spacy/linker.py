"""A spaCy pipeline component: `nlp.add_pipe("nosolink")`."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span

from nosolink.data.documents import Annotation, Document
from nosolink.indexer import save_index
from nosolink.indexer.scan import Device
from nosolink.search import Candidate, Group, Link, Linker, Part
from nosolink.search.limits import MENTION_LIMIT

_UNTYPED = "ENTITY"  # the one label of scispaCy's general models


class DiseaseLinker:
    """Sets `kb_id_` and `_.nosolink` on a Doc's disease entities, with the Doc as their context."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        index: str | None = None,
        labels: list[str] | None = None,
        spans_key: str | None = None,
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        device: Device = "auto",
        to: str | None = None,
        roll_up: str | list[str] | None = None,
    ) -> None:
        self.name, self._index = name, index
        self._load = partial(Linker.load, to=to, roll_up=roll_up, device=device)
        self._labels, self._spans_key = labels, spans_key
        self._top_k, self._threshold, self._single = top_k, threshold, single
        if not Span.has_extension("kb_ents"):
            Span.set_extension("kb_ents", getter=_kb_ents)

    @cached_property
    def linker(self) -> Linker:
        """Loaded on first use, since a saved pipeline brings its own copy of the index."""
        return self._load(self._index)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        rest = iter(docs)
        while batch := list(islice(rest, batch_size)):
            chosen = list(map(self._chosen, batch))
            links = self.linker.link_documents(
                map(_document, batch, chosen, strict=False),
                top_k=self._top_k,
                threshold=self._threshold,
                single=self._single,
            )
            for doc, spans, found in zip(batch, chosen, links, strict=True):
                for (place, span), link in zip(spans.items(), found, strict=True):
                    self._annotate(place, span, link)
                yield doc

    def _chosen(self, doc: Doc) -> dict[int, Span]:
        """The spans to link, by their place among the entities or in the group."""
        spans = doc.ents if self._spans_key is None else doc.spans.get(self._spans_key, ())
        return {
            place: span
            for place, span in enumerate(spans)
            if self._wanted(span.label_) and span.end_char - span.start_char <= MENTION_LIMIT
        }

    def _wanted(self, label: str) -> bool:
        if self._labels is not None:
            return label in self._labels
        return label == _UNTYPED or Annotation(0, 0, "", label).is_disease

    def _annotate(self, place: int, span: Span, link: Link) -> None:
        """A span is a copy, so its id has to be written back to where it came from."""
        span._.nosolink_row = link.to_dict()
        span.kb_id_ = "|".join(link.ids)
        if self._spans_key is None:
            for token in span:
                token.ent_kb_id = span.kb_id
        else:
            span.doc.spans[self._spans_key][place] = span

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the index, unless it is the built-in one."""
        if self._index is not None:
            save_index(self.linker.index, path, replace=True)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        if self._index is not None and path.is_dir():
            self.linker = self._load(path)
        return self


def _document(doc: Doc, spans: dict[int, Span]) -> Document:
    mentions = tuple(Annotation(s.start_char, s.end_char, s.text) for s in spans.values())
    return Document("", doc.text if spans else "", mentions)


def _link(span: Span) -> Link | None:
    """A Doc that release 0.1 saved lacks the fields that have a default here."""
    if (row := span._.nosolink_row) is None:
        return None
    return Link(
        row["text"],
        row["confidence"],
        parts=tuple(map(_part, row["parts"])),
        candidates=tuple(map(_candidate, row["candidates"])),
        reason=row.get("reason"),
        excluded=tuple(map(_part, row.get("excluded", ()))),
        roll_up=tuple(Group(**group) for group in row["roll_up"]) if "roll_up" in row else None,
    )


def _part(row: dict[str, Any]) -> Part:
    return Part(
        row["text"],
        _candidate(row),
        assertion=row.get("assertion", "present"),
        qualifiers=tuple(row.get("qualifiers", ())),
        relation=row.get("relation", "exact"),
    )


def _candidate(row: dict[str, Any]) -> Candidate:
    return Candidate(row["id"], row["name"], row["matched"], row["score"], tuple(row["xrefs"]))


def _kb_ents(span: Span) -> list[tuple[str, float]]:
    """The answer in the shape that scispaCy's linker gives it."""
    row = span._.nosolink_row
    return [(id_, row["confidence"]) for id_ in row["ids"]] if row else []


# A Doc is saved, and passed between processes, as msgpack, so what it holds is plain data.
Span.set_extension("nosolink_row", default=None)
Span.set_extension("nosolink", getter=_link)
Language.factory("nosolink", assigns=["token.ent_kb_id", "span._.nosolink"], func=DiseaseLinker)
