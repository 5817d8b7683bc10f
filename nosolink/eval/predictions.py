"""Scoring what another tool has already predicted."""

from collections.abc import Iterable, Sequence

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Annotation, Document
from nosolink.errors import NosolinkError
from nosolink.eval.evaluation import Evaluation, score
from nosolink.eval.subsets import Background
from nosolink.search import Candidate, Link, Part


def evaluate_predictions(
    predictions: Iterable[Document],
    documents: Sequence[Document],
    vocabulary: Vocabulary,
    *,
    background: Background | None = None,
) -> Evaluation:
    """Score predicted ids against the gold `documents`, pairing mentions by article and offsets.

    A gold span with no prediction is wrong. A prediction at any other span counts only toward the
    document figures.
    """
    predicted: dict[str, dict[tuple[int, int], list[str]]] = {}
    for document in predictions:
        spans = predicted.setdefault(document.id, {})
        for mention in document.mentions:
            spans.setdefault(_span(mention), []).extend(mention.ids)

    links, elsewhere, paired = [], {}, 0
    for document in documents:
        spans, gold = predicted.get(document.id, {}), set(map(_span, document.mentions))
        links.append(
            [_link(m.text, spans.get(_span(m), []), vocabulary) for m in document.mentions]
        )
        elsewhere[document.id] = [id_ for span in spans.keys() - gold for id_ in spans[span]]
        paired += len(spans.keys() & gold)
    if not paired:
        raise NosolinkError("no prediction has the article id and offsets of a gold mention")
    return score(documents, links, vocabulary, background, elsewhere=elsewhere)


def _span(mention: Annotation) -> tuple[int, int]:
    return mention.start, mention.end


def _link(text: str, ids: list[str], vocabulary: Vocabulary) -> Link:
    """Ids in the order written, which is the only ranking that the file has."""
    candidates = tuple(
        Candidate(id_, concept.name if (concept := vocabulary.get(id_)) else "", "", 1.0)
        for id_ in dict.fromkeys(ids)
    )
    return Link(text, float(bool(ids)), tuple(Part(text, c) for c in candidates), candidates)
