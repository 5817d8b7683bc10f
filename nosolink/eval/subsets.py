"""The kinds of mention that accuracy is broken down by."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import labelled_mentions
from nosolink.data.documents import Annotation, Document
from nosolink.data.provenance import Provenance, fingerprint
from nosolink.data.text import is_short_form, normalize
from nosolink.indexer import Index

BY_FORM = ("abbreviations", "composites")
SUBSETS = ("novel", "refined", "seen", "unseen", *BY_FORM)


@dataclass(frozen=True)
class Background:
    """What a system knew before the test: its provenance, and its names and mentions as keys.

    The refined set leaves out the `corpus_mentions`: fingerprints from the test set's own corpus.
    """

    provenance: Provenance
    keys: frozenset[str]
    corpus_mentions: frozenset[str]

    @classmethod
    def of(cls, vocabulary: Vocabulary, documents: Iterable[Document] = ()) -> Self:
        """That of a system which was given a vocabulary and these annotated articles."""
        documents = list(documents)
        texts = [name for concept in vocabulary for name in concept.names]
        texts += [text for text, _ in labelled_mentions(documents)]
        provenance = Provenance.of(documents)
        return cls(provenance, frozenset(map(normalize, texts)), provenance.mentions)

    @classmethod
    def of_index(cls, index: Index) -> Self:
        """The corpus is taken to be the one in the index, or else all that the encoder saw."""
        learned = index.provenance | index.encoder.provenance
        return cls(
            learned, frozenset(index.names.keys), index.provenance.mentions or learned.mentions
        )


def tag_mentions(
    documents: Iterable[Document], vocabulary: Vocabulary, background: Background | None
) -> Iterator[frozenset[str]]:
    """The subsets of each mention that has a gold id, in order."""

    def concepts(ids: Iterable[str]) -> set[str]:
        return {concept.id if (concept := vocabulary.get(id_)) else id_ for id_ in ids}

    mentioned = concepts(background.provenance.mentioned if background else ())
    met = set(background.corpus_mentions if background else ())

    def tags(mention: Annotation, expanded: str) -> Iterator[str]:
        mark, gold = fingerprint(mention.text), concepts(mention.ids)
        if expanded != mention.text or is_short_form(mention.text):
            yield "abbreviations"
        if len(gold) > 1:
            yield "composites"
        if background is None:
            return
        if not (mark in background.provenance.mentions or normalize(expanded) in background.keys):
            yield "novel"
        if mark not in met:
            met.add(mark)
            yield "refined"
        if all(map(vocabulary.get, gold)):
            yield "seen" if gold & mentioned else "unseen"

    for document in documents:
        expand = Abbreviations(document.text).expand
        for mention in document.mentions:
            if mention.ids:
                yield frozenset(tags(mention, expand(mention.text)))
