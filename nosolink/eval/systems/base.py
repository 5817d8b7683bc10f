"""What the systems share: their names, and the way from a ranking to links."""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.documents import Document
from nosolink.errors import NosolinkError
from nosolink.search.results import Candidate, Link, Part

log = logging.getLogger(__name__)


class LabelledText(NamedTuple):
    """A text and what it means: one concept, or those of a composite mention."""

    text: str
    concepts: tuple[Concept, ...]

    def candidates(self, score: float) -> list[Candidate]:
        return [
            Candidate(c.id, c.name, self.text, score, c.alt_ids + c.xrefs) for c in self.concepts
        ]


ScoredNames = list[tuple[LabelledText, float]]


class ReferenceSystem(ABC):
    """Ranks names for each mention and answers with the first. Its confidence is its score."""

    @dataclass(frozen=True)
    class Options:
        abbreviations: bool = False  # write out the short forms that an article defines
        mentions: bool = False  # take the training mentions as names

    learns = False

    def __init__(self, vocabulary: Vocabulary, documents: Sequence[Document], options: Any) -> None:
        self.vocabulary, self.options = vocabulary, options
        if documents and not (self.learns or options.mentions):
            log.warning("This system ignores its corpus unless the option mentions is true")
            documents = ()
        self.learn(documents)

    @abstractmethod
    def learn(self, documents: Sequence[Document]) -> None:
        """Get ready to rank."""

    @abstractmethod
    def rank(self, texts: Sequence[str], top_k: int) -> list[ScoredNames]:
        """For each text, names from best to worst: enough for `top_k` concepts, if it can."""

    def link_documents(
        self, documents: Iterable[Document], *, top_k: int = 1, threshold: float | None = None
    ) -> list[list[Link]]:
        """For each document, a link for each disease mention. By default it never abstains."""
        if top_k < 1 or not 0 <= (threshold or 0) <= 1:
            raise NosolinkError("top_k must be at least 1, and threshold from 0 to 1")
        documents = list(documents)
        groups = [self._texts(document) for document in documents]
        texts = list(dict.fromkeys(text for group in groups for text in group if text.strip()))
        rankings = dict(zip(texts, self.rank(texts, top_k), strict=True))
        return [
            [
                _link(mention.text, text, rankings.get(text, []), top_k, threshold or 0)
                for mention, text in zip(document.mentions, group, strict=True)
            ]
            for document, group in zip(documents, groups, strict=True)
        ]

    def labelled(self, documents: Sequence[Document]) -> Iterator[LabelledText]:
        """The mentions whose concepts are all in the vocabulary."""
        for document in documents:
            for mention, text in zip(document.mentions, self._texts(document), strict=True):
                concepts = tuple(filter(None, map(self.vocabulary.get, mention.ids)))
                if text.strip() and 0 < len(concepts) == len(mention.ids):
                    yield LabelledText(text, concepts)

    def names(self, documents: Sequence[Document]) -> list[LabelledText]:
        """In the order that settles ties: training mentions by use, preferred names, synonyms."""
        mentions = Counter(self.labelled(documents) if self.options.mentions else ())
        return [
            *(name for name, _ in mentions.most_common()),
            *(LabelledText(concept.name, (concept,)) for concept in self.vocabulary),
            *(
                LabelledText(text, (concept,))
                for concept in self.vocabulary
                for text in concept.names[1:]
            ),
        ]

    def _texts(self, document: Document) -> list[str]:
        abbreviations = Abbreviations(document.text if self.options.abbreviations else "")
        return [abbreviations.expand(mention.text) for mention in document.mentions]


def _link(mention: str, text: str, ranking: ScoredNames, top_k: int, threshold: float) -> Link:
    if not ranking:
        return Link(mention)
    candidates: dict[str, Candidate] = {}
    for name, score in ranking:
        for candidate in name.candidates(score):
            candidates.setdefault(candidate.id, candidate)
    best, score = ranking[0]
    confidence = min(1.0, max(0.0, score))
    parts = tuple(Part(text, c) for c in best.candidates(score) if confidence >= threshold)
    return Link(mention, confidence, parts, tuple(candidates.values())[:top_k])
