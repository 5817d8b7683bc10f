"""The component that finds diseases and links them, with no other model."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from nosolink.indexer.scan import Device
from nosolink.integrations.spacy.component import Component
from nosolink.search import Annotation


class DiseaseAnnotator(Component):
    """Puts every disease in `doc.spans[spans_key]`, and in `doc.ents` where there is room."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        index: str | None = None,
        finder: str | None = None,
        label: str = "DISEASE",
        spans_key: str = "nosolink",
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        device: Device = "auto",
        to: str | None = None,
        roll_up: str | list[str] | None = None,
        corrections: str | None = None,
    ) -> None:
        paths = {"index": index, "finder": finder, "corrections": corrections}
        super().__init__(name, paths, to=to, roll_up=roll_up, device=device)
        self._label, self._spans_key = label, spans_key
        self._top_k, self._threshold, self._single = top_k, threshold, single

    def _process(self, docs: Sequence[Doc]) -> None:
        annotated = self.linker.annotate_many(
            [doc.text for doc in docs],
            top_k=self._top_k,
            threshold=self._threshold,
            single=self._single,
        )
        for doc, found in zip(docs, annotated, strict=True):
            spans = [self._span(doc, annotation) for annotation in found]
            doc._.nosolink_rows = {s.id_: a.to_dict() for s, a in zip(spans, found, strict=True)}
            doc.spans[self._spans_key] = spans
            doc.set_ents(self._entities(doc, spans))

    def _span(self, doc: Doc, annotation: Annotation) -> Span:
        """The tokens that the annotation touches. Its exact offsets are the span's id."""
        start, end = annotation.start, annotation.end
        span = doc.char_span(
            start,
            end,
            label=self._label,
            kb_id="|".join(annotation.ids),
            alignment_mode="expand",
            span_id=f"{start}:{end}",
        )
        assert span is not None  # an annotation is never only white space
        return span

    def _entities(self, doc: Doc, found: list[Span]) -> list[Span]:
        """In an overlap, other labels come first, then what was found, then earlier diseases."""
        others = [ent for ent in doc.ents if ent.label_ != self._label]
        entities = others + _clear_of(others, filter_spans(found))
        return entities + _clear_of(entities, doc.ents)


def _clear_of(taken: list[Span], spans: Sequence[Span]) -> list[Span]:
    tokens = {token.i for span in taken for token in span}
    return [span for span in spans if tokens.isdisjoint(range(span.start, span.end))]
