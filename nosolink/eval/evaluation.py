"""Running a system over annotated articles, and everything that is measured of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Annotation, Document
from nosolink.data.provenance import fingerprint
from nosolink.errors import NosolinkError
from nosolink.eval.abstaining import Abstaining, Refusals
from nosolink.eval.metrics import RANKS, Scores, document_rates, mention_scores
from nosolink.eval.outcomes import Outcome, aligned
from nosolink.eval.removal import without_concepts
from nosolink.eval.subsets import BY_FORM, SUBSETS, Background, tag_mentions
from nosolink.search import Link, Linker

PRECISION = 0.97


class System(Protocol):
    """Anything that links each disease mention of each document, as `Linker` does.

    A `threshold` of None asks for the system's own default.
    """

    def link_documents(
        self, documents: Sequence[Document], *, top_k: int, threshold: float | None
    ) -> list[list[Link]]: ...


@dataclass(frozen=True)
class Evaluation:
    """The figures for a corpus, and the `outcomes` behind them, one a mention with a gold id.

    `trained_on` counts the test articles that the system has learned from.
    """

    documents: Sequence[Document]
    vocabulary: Vocabulary
    threshold: float
    outcomes: Sequence[Outcome]
    overall: Scores
    subsets: Mapping[str, Scores]
    trained_on: int
    abstaining: Abstaining | None = None

    @property
    def exact_set(self) -> float:
        return self.overall.rates["exact_set"].value

    @property
    def answered(self) -> int:
        return sum(outcome.answered for outcome in self.outcomes)

    @property
    def unlabelled(self) -> int:
        """Mentions left out for having no gold id."""
        return sum(len(document.mentions) for document in self.documents) - len(self.outcomes)

    @property
    def outside_vocabulary(self) -> int:
        """Mentions with a gold id that the vocabulary lacks."""
        return sum(not all(map(self.vocabulary.get, outcome.gold)) for outcome in self.outcomes)

    @property
    def warnings(self) -> list[str]:
        found = []
        if self.trained_on:
            found.append(
                f"{self.trained_on:,} of the {len(self.documents):,} test articles were trained on "
                "or indexed, so these figures overstate the accuracy on new text."
            )
        if 2 * self.outside_vocabulary > len(self.outcomes):
            found.append("Most gold ids are not in the vocabulary. Does the corpus use another?")
        return found

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints. Rates are fractions."""
        return {
            **self.overall.to_dict(),
            "articles": len(self.documents),
            "threshold": self.threshold,
            "answered": self.answered,
            "unlabelled": self.unlabelled,
            "outside_vocabulary": self.outside_vocabulary,
            "articles_trained_on": self.trained_on,
            "warnings": self.warnings,
            "subsets": {name: scores.to_dict() for name, scores in self.subsets.items()},
            "abstaining": self.abstaining and self.abstaining.to_dict(),
        }


def evaluate(
    system: System,
    documents: Sequence[Document],
    vocabulary: Vocabulary | None = None,
    *,
    background: Background | None = None,
    threshold: float = 0.0,
    precision: float = PRECISION,
    removal: bool = False,
) -> Evaluation:
    """Link the documents' disease mentions, with their ids hidden, and score the links.

    `vocabulary` resolves alternate ids, and `background` tells seen from unseen. A `Linker` brings
    both. The threshold that gives `precision` is among the abstaining figures. `removal`
    adds to them the share of mentions that a `Linker` refuses once their concepts are removed.
    """
    if not (0 <= threshold <= 1 and 0 <= precision <= 1):
        raise NosolinkError("threshold and precision are fractions from 0 to 1")
    if isinstance(system, Linker):
        vocabulary = vocabulary or system.index.vocabulary
        background = background or Background.of_index(system.index)
    if vocabulary is None:
        raise NosolinkError("a system other than a Linker needs a vocabulary to be scored with")
    links = system.link_documents(list(map(blinded, documents)), top_k=max(RANKS), threshold=0.0)
    scored = score(documents, links, vocabulary, background, threshold=threshold)
    refusals = {"non_diseases": _refusals(system, _non_diseases(documents))}
    if removal:
        refusals["removed_concepts"] = _refusals_after_removal(system, documents)
    return replace(scored, abstaining=Abstaining.of(scored.outcomes, precision, refusals))


def score(
    documents: Sequence[Document],
    links: Sequence[Sequence[Link]],
    vocabulary: Vocabulary,
    background: Background | None = None,
    *,
    threshold: float = 0.0,
    elsewhere: Mapping[str, Sequence[str]] | None = None,
) -> Evaluation:
    """Score links that are already made, one a disease mention.

    `elsewhere` holds, by article id, what was predicted outside the gold spans. With no
    `background`, only the subsets that do not depend on one are given.
    """
    tags = tag_mentions(documents, vocabulary, background)
    outcomes, concept_sets = [], []
    for article, (document, found) in enumerate(zip(documents, links, strict=True)):
        here = [
            Outcome.of(article, mention, link, vocabulary, threshold, next(tags))
            for mention, link in zip(document.mentions, found, strict=True)
            if mention.ids
        ]
        outcomes += here
        gold = {id_ for outcome in here for id_ in outcome.mention.ids}
        predicted = set((elsewhere or {}).get(document.id, ())).union(*(o.predicted for o in here))
        concept_sets.append(aligned(gold, predicted, vocabulary))
    if not outcomes:
        raise NosolinkError("the corpus holds no disease annotation with an id")
    rates = {**mention_scores(outcomes).rates, **document_rates(concept_sets)}
    subsets = SUBSETS if background else BY_FORM
    learned = background.provenance.articles if background else frozenset()
    return Evaluation(
        documents,
        vocabulary,
        threshold,
        outcomes,
        Scores(len(outcomes), rates),
        {name: mention_scores([o for o in outcomes if name in o.subsets]) for name in subsets},
        sum(fingerprint(d.text) in learned for d in documents),
    )


def gold_ids(documents: Iterable[Document]) -> set[str]:
    return {id_ for document in documents for mention in document.mentions for id_ in mention.ids}


def blinded(document: Document) -> Document:
    """The text and the disease spans alone: ids, subtypes and parts give answers away."""
    spans = (Annotation(mention.start, mention.end, mention.text) for mention in document.mentions)
    return Document(document.id, document.text, tuple(spans))


def alone(text: str, *ids: str) -> Document:
    """A mention with no article around it."""
    return Document(text, text, (Annotation(0, len(text), text, ids=ids),))


def _refusals(system: System, documents: Sequence[Document]) -> Refusals:
    """How many of the documents' mentions a system leaves unanswered at its default threshold."""
    found = system.link_documents(documents, top_k=1, threshold=None) if documents else []
    links = [link for links in found for link in links]
    return Refusals(len(links), sum(not link.ids for link in links))


def _refusals_after_removal(system: System, documents: Sequence[Document]) -> Refusals:
    if not isinstance(system, Linker):
        raise NosolinkError("concepts can only be removed from an index")
    labelled = [replace(d, annotations=tuple(m for m in d.mentions if m.ids)) for d in documents]
    linker = Linker(without_concepts(system.index, gold_ids(documents)))
    return _refusals(linker, list(map(blinded, labelled)))


def _non_diseases(documents: Iterable[Document]) -> list[Document]:
    """Each distinct annotation of another type, alone, as if someone had taken it for a disease."""
    texts = {a.text.lower(): a.text for d in documents for a in d.annotations if not a.is_disease}
    return list(map(alone, texts.values()))
