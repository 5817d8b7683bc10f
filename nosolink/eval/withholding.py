"""Taking every trace of some concepts out of what an encoder is trained on."""

import zlib
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.corpora import labelled_mentions
from nosolink.data.documents import Annotation, Document
from nosolink.data.text import bag as uncached_bag
from nosolink.data.text import is_short_form

bag = lru_cache(maxsize=2**18)(uncached_bag)


@dataclass(frozen=True)
class Material:
    """What training is given: the vocabulary to link to, more synonyms, and annotated articles."""

    vocabularies: Sequence[Vocabulary]
    documents: Sequence[Document] = ()

    def without_concepts(self, ids: Set[str]) -> Self:
        """Drop the concepts with these ids, their twins in the later vocabularies, and mentions.

        Their names and mentions also go wherever else they stand, whatever they mean there.
        """
        own = [concept for concept in self.vocabularies[0] if not ids.isdisjoint(concept.ids)]
        gone = own + _twins(own, ids, self.vocabularies[1:])
        # A twin may bear the id of a concept that stays. It loses that synonym set, not its id.
        staying = {id_ for c in set(self.vocabularies[0]).difference(own) for id_ in c.ids}
        all_ids = {id_ for c in gone for id_ in c.ids if id_ not in staying}
        all_ids = all_ids.union(ids, *(concept.ids for concept in own))
        texts = [name for concept in gone for name in concept.names + concept.narrower]
        texts += [
            text for text, of in labelled_mentions(self.documents) if all_ids.intersection(of)
        ]
        return self._without(set(gone), all_ids, set(map(bag, texts)))

    def without_names(self, names: Iterable[str]) -> Self:
        """Drop names and mentions that read like these, and keep their concepts."""
        return self._without(set(), set(), set(map(bag, names)))

    def _without(self, concepts: Set[Concept], ids: Set[str], bags: Set[str]) -> Self:
        def concept_left(concept: Concept) -> Concept:
            return replace(
                concept,
                names=tuple(name for name in concept.names if bag(name) not in bags),
                narrower=tuple(name for name in concept.narrower if bag(name) not in bags),
                parents=tuple(id_ for id_ in concept.parents if id_ not in ids),
            )

        def stays(mention: Annotation) -> bool:
            texts = (mention.text, *mention.parts)
            return ids.isdisjoint(mention.ids) and bags.isdisjoint(map(bag, texts))

        vocabularies = [
            Vocabulary(left for c in known if c not in concepts and (left := concept_left(c)).names)
            for known in self.vocabularies
        ]
        # An article's text names withheld concepts too, so only its other mentions go on.
        documents = [
            Document(document.id, "", tuple(filter(stays, _written_out(document))))
            for document in self.documents
        ]
        return type(self)(vocabularies, documents)


def half_of(vocabulary: Vocabulary, half: int) -> set[str]:
    """Every id of the concepts in one of two fixed halves."""
    chosen = (c for c in vocabulary if zlib.crc32(c.id.encode()) % 2 == half)
    return {id_ for concept in chosen for id_ in concept.ids + concept.replaces}


def without_mentions(documents: Iterable[Document], ids: Set[str]) -> list[Document]:
    """The documents without their mentions of these concepts."""
    return [
        replace(d, annotations=tuple(a for a in d.annotations if ids.isdisjoint(a.ids)))
        for d in documents
    ]


def _twins(own: list[Concept], ids: Set[str], others: Sequence[Vocabulary]) -> list[Concept]:
    """The concepts that share an id, a cross-reference or a name with `own`.

    Those tied to it by an id or a cross-reference lend it theirs first. That reaches an ontology
    which cites only the one that cites MeSH. Following names further would wander along homonyms.
    """
    concepts = [concept for vocabulary in others for concept in vocabulary]
    cited = set(ids).union(*map(_citations, own))
    tied = [concept for concept in concepts if not cited.isdisjoint(_citations(concept))]
    known = cited.union(*map(_marks, own + tied))
    return [concept for concept in concepts if not known.isdisjoint(_marks(concept))]


def _citations(concept: Concept) -> set[str]:
    return {*concept.ids, *concept.xrefs}


def _marks(concept: Concept) -> set[str]:
    """What tells a concept. A short form does not: too many concepts share one."""
    names = (bag(name) for name in concept.names if not is_short_form(name))
    return _citations(concept).union(filter(None, names))


def _written_out(document: Document) -> list[Annotation]:
    expand = Abbreviations(document.text).expand
    return [
        replace(mention, text=expand(mention.text), parts=tuple(map(expand, mention.parts)))
        for mention in document.mentions
    ]
