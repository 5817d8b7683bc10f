"""What an encoder learns from: keys grouped by the concept that they mean."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from nosolink.arrays import Ints
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import labelled_mentions
from nosolink.data.documents import Document
from nosolink.data.provenance import Provenance
from nosolink.data.text import bag, normalize, sorted_words
from nosolink.errors import NosolinkError

_COORDINATION = re.compile(r"\b(and|or)\b|/")


class Examples:
    """Names, then corpus mentions, each under one label.

    A concept of a later vocabulary shares the label of an earlier one that has its id or its
    preferred name. A key keeps the first label that it gets, so no key is its own negative, and
    a corpus cannot teach that a concept's own name means another concept. Narrower names come
    after all exact ones, and so join their concept only where no vocabulary has a finer one.
    """

    def __init__(self, vocabularies: Sequence[Vocabulary], documents: Sequence[Document] = ()):
        self._by_bag: dict[str, int] = {}
        self._by_id: dict[str, int] = {}
        self.keys: list[str] = []
        self._labels: list[int] = []
        self._ends = [self._add_names(vocabulary) for vocabulary in vocabularies]
        for concept in chain(*vocabularies):
            for name in concept.narrower if concept.id in self._by_id else ():
                self._add(name, self._by_id[concept.id])
        self.name_count = len(self.keys)
        if not self.keys:
            raise NosolinkError("there are no names to train on")
        # Whether "A and B" is one concept or two is for the linker to weigh, not for one corpus.
        mentions = [
            self._add(text, label)
            for text, label in self.labelled(documents)
            if not _COORDINATION.search(text)
        ]
        self.mentions = np.array(sorted(set(mentions) - {-1}), np.int64)
        self.labels = np.array(self._labels)
        links = {
            (self._by_id[concept.id], self._by_id[parent])
            for concept in chain(*vocabularies)
            for parent in concept.parents
            if concept.id in self._by_id and parent in self._by_id
        }
        pairs = sorted((child, parent) for child, parent in links if child != parent)
        self.children_and_parents = np.array(pairs, np.int64).reshape(-1, 2).T
        self.provenance = Provenance.of(documents, self._by_id)

        self._sizes = np.bincount(self.labels[: self.name_count])
        self._starts = np.cumsum(self._sizes) - self._sizes
        self._names = np.argsort(self.labels[: self.name_count], kind="stable")

    def first_vocabulary_rows(self) -> Ints:
        """The keys that mean a concept of the first vocabulary, which is the one linked to."""
        return np.flatnonzero(self.labels < self._ends[0])

    def labelled(self, documents: Iterable[Document]) -> list[tuple[str, int]]:
        """The mentions that mean one known concept, with its label."""
        return [
            (text, self._by_id[ids[0]])
            for text, ids in labelled_mentions(documents)
            if len(ids) == 1 and ids[0] in self._by_id
        ]

    def _add_names(self, vocabulary: Vocabulary) -> int:
        earlier_ids, earlier_keys = dict(self._by_id), len(self.keys)
        for concept in vocabulary:
            twin = self._by_bag.get(bag(concept.name), earlier_keys)
            label = earlier_ids.get(concept.id)
            if label is None:
                # A new label is the position of its first key.
                label = self._labels[twin] if twin < earlier_keys else len(self.keys)
            for name in concept.names:
                self._add(name, label)
            if label < len(self.keys):  # not so if other concepts had all its names
                self._by_id[concept.id] = label
                for id_ in concept.alt_ids + concept.replaces:
                    self._by_id.setdefault(id_, label)
        return len(self.keys)

    def _add(self, text: str, label: int) -> int:
        """The position of a text's key, or -1 if it is blank or has another label."""
        if not (key := normalize(text)):
            return -1
        position = self._by_bag.setdefault(sorted_words(key), len(self.keys))
        if position == len(self.keys):
            self.keys.append(key)
            self._labels.append(label)
        return position if self._labels[position] == label else -1

    def draw_names(self, labels: Ints, rng: np.random.Generator) -> Ints:
        """One random name of each label."""
        return self._names[self._starts[labels] + rng.integers(self._sizes[labels])]

    def draw_pairs(self, per_concept: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Up to `per_concept` random names of each concept, each with another name of it.

        A lone name is paired with itself, which dropout and modifiers still make a task of.
        """
        labels = self.labels[self._names]
        shuffled = self._names[np.lexsort((rng.random(len(labels)), labels))]
        starts, sizes = self._starts[labels], self._sizes[labels]
        rank = np.arange(len(labels)) - starts
        chosen = rank < per_concept
        return shuffled[chosen], shuffled[starts + (rank + 1) % sizes][chosen]
