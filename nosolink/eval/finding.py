"""Scoring from raw text, with no spans given: span F1 and end-to-end F1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import fingerprint
from nosolink.errors import NosolinkError
from nosolink.eval.metrics import Rate, document_rates, set_rates
from nosolink.eval.outcomes import aligned
from nosolink.search import Annotation, Linker


@dataclass(frozen=True)
class FindingScores:
    """`rates` holds the precision, recall and F1 of spans, and of each article's concepts.

    `learned` counts the articles that the finder was trained on.
    """

    articles: int
    mentions: int
    rates: dict[str, Rate]
    learned: int = 0

    @property
    def span_f1(self) -> float:
        """A span is right only with exactly the gold start and end."""
        return self.rates["span_f1"].value

    @property
    def end_to_end_f1(self) -> float:
        return self.rates["document_f1"].value

    def to_dict(self) -> dict[str, Any]:
        return {
            "articles": self.articles,
            "mentions": self.mentions,
            "learned": self.learned,
            **{name: rate.value for name, rate in self.rates.items()},
            "intervals": {name: [rate.low, rate.high] for name, rate in self.rates.items()},
        }


def evaluate_finding(
    linker: Linker, documents: Sequence[Document], *, threshold: float | None = None
) -> FindingScores:
    """Annotate the articles' bare texts, and score that against their own annotations."""
    found = linker.annotate_many([document.text for document in documents], threshold=threshold)
    learned = sum(fingerprint(document.text) in linker.finder.articles for document in documents)
    return score_finding(documents, found, linker.index.vocabulary, learned)


def score_finding(
    documents: Sequence[Document],
    found: Sequence[Sequence[Annotation]],
    vocabulary: Vocabulary,
    learned: int = 0,
) -> FindingScores:
    """Corpora mark a disease whatever is said of it, so assertions play no part."""
    if not (mentions := sum(len(document.mentions) for document in documents)):
        raise NosolinkError("the corpus holds no disease annotation")
    spans, concepts = [], []
    for document, predicted in zip(documents, found, strict=True):
        gold = document.mentions
        spans.append(({(a.start, a.end) for a in gold}, {(a.start, a.end) for a in predicted}))
        wanted, given = [i for a in gold for i in a.ids], [i for a in predicted for i in a.ids]
        concepts.append(aligned(wanted, given, vocabulary))
    rates = set_rates("span", spans) | document_rates(concepts)
    return FindingScores(len(documents), mentions, rates, learned)
