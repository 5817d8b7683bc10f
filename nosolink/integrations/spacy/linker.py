"""The component that links entities which another has found."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

from nosolink.data.documents import Annotation, Document
from nosolink.indexer.scan import Device
from nosolink.integrations.spacy.component import Component
from nosolink.search import Link
from nosolink.search.limits import MENTION_LIMIT

_UNTYPED = "ENTITY"  # the one label of scispaCy's general models


class DiseaseLinker(Component):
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
        corrections: str | None = None,
    ) -> None:
        paths = {"index": index, "corrections": corrections}
        super().__init__(name, paths, to=to, roll_up=roll_up, device=device)
        self._labels, self._spans_key = labels, spans_key
        self._top_k, self._threshold, self._single = top_k, threshold, single

    def _process(self, docs: Sequence[Doc]) -> None:
        chosen = list(map(self._chosen, docs))
        links = self.linker.link_documents(
            map(_document, docs, chosen, strict=True),
            top_k=self._top_k,
            threshold=self._threshold,
            single=self._single,
        )
        for spans, found in zip(chosen, links, strict=True):
            for (place, span), link in zip(spans.items(), found, strict=True):
                self._annotate(place, span, link)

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


def _document(doc: Doc, spans: dict[int, Span]) -> Document:
    mentions = tuple(Annotation(s.start_char, s.end_char, s.text) for s in spans.values())
    return Document("", doc.text if spans else "", mentions)
