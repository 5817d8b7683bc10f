"""The features that a candidate is judged by. None of them belongs to any one concept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.indexer import Index
from nosolink.indexer.names import Source
from nosolink.indexer.nearest import Hits
from nosolink.indexer.profile import WORDS, content_words, pack_letters, padded

_STEM = 2**40 - 1  # the first five letters of a packed word
Columns = list[Floats | Ints | Bools | float]


class Query(NamedTuple):
    """A key, whether it was written as a short form, and the concepts that its article names."""

    key: str
    short: bool = False
    nearby: frozenset[int] = frozenset()


class _Words(NamedTuple):
    """A row for each word, and a last one for the padding."""

    stems: Ints
    weights: Floats
    marks: Bools

    @classmethod
    def of(cls, words: list[str], weights: Floats) -> "_Words":
        marks = [len(word) == 1 or word.isdigit() for word in words]  # "type 2", "hepatitis B"
        stems = pack_letters([*words, ""]) & _STEM
        return cls(stems, np.append(weights, np.float32(0)), np.array([*marks, False]))


class Evidence:
    """Builds an array of queries by candidates by features."""

    def __init__(self, index: Index) -> None:
        self._index = index
        profile = index.profile
        self._positions = {word: i for i, word in enumerate(profile.words)}
        self._words = _Words.of(profile.words, profile.word_weights)
        counts = (profile.use_counts, profile.name_counts, profile.child_counts)
        self._priors = np.array([*np.log1p(counts), profile.kinds == 1, profile.kinds == 2], "f4")
        self._has_corpus = float(profile.use_counts.any())
        self._has_hierarchy = float(profile.child_counts.any())

    def features(
        self,
        queries: Sequence[Query],
        keys: list[str],
        hits: Hits,
        preferred: Floats,
        initials: Ints,
    ) -> Floats:
        """`keys` are the queries' own, with typing errors mended.

        `preferred` scores each candidate's preferred name, and `initials` counts the concepts
        that share the initials of a candidate that has a name with them.
        """
        names = self._index.names
        concepts = np.where(hits.names >= 0, names.concepts[hits.names], -2)
        own, reference = self._index.scale
        scores, preferred = np.interp([hits.scores, preferred], own, reference)
        mended = [key != query.key for key, query in zip(keys, queries, strict=True)]
        columns: Columns = [
            scores,
            scores - scores[:, :1],
            np.maximum(scores - scores[:, 1:2], 0),
            scores > 0.999,
            (scores > 0.999).sum(axis=1, keepdims=True) > 1,
            preferred,
            np.log1p(hits.counts),
            names.sources[hits.names] <= Source.PREFERRED,
            names.sources[hits.names] == Source.MENTION,
            names.joint[hits.names],
            np.log1p(names.uses[hits.names]),
            names.short[hits.names],
            np.array([query.short for query in queries])[:, None],
            np.array(mended)[:, None],
            (initials > 0) / np.maximum(initials, 1) ** 0.5,
            self._has_corpus,
            self._has_hierarchy,
            *self._priors[:, names.concepts[hits.names]],
            *self._overlap(keys, hits),
            *self._relatives(queries, concepts, np.exp(10 * (scores - scores[:, :1]))),
        ]
        features = np.empty((len(columns), *scores.shape), np.float32)
        for i, column in enumerate(columns):
            features[i] = column
        return features.transpose(1, 2, 0)

    def _overlap(self, keys: list[str], hits: Hits) -> Columns:
        """How much of the mention the name covers, and how much of the name the mention does."""
        distinct: dict[str, int] = {}
        rows = [[distinct.setdefault(w, len(distinct)) for w in content_words(k)] for k in keys]
        asked = padded(rows, WORDS).T[:, :, None]
        positions = np.array([self._positions.get(word, -2) for word in distinct] + [-3], np.int32)
        unknown = positions[:-1] < 0
        weights = np.where(unknown, 1, self._words.weights[np.maximum(positions[:-1], 0)])
        words = _Words.of(list(distinct), weights)
        vectors = self._index.names.vectors[hits.names]
        found = np.ascontiguousarray(self._index.profile.vector_words[vectors].transpose(2, 0, 1))

        same = positions[asked][:, None] == found
        alike = words.stems[asked][:, None] == self._words.stems[found]
        return [
            *_coverage(words, asked, same.any(axis=1), alike.any(axis=1)),
            *_coverage(self._words, found, same.any(axis=0), alike.any(axis=0)),
            np.append(unknown, False)[asked].sum(axis=0) / np.maximum((asked >= 0).sum(axis=0), 1),
            np.array([min(len(key), 12) for key in keys])[:, None],
            # The head of the mention: what it is, not what it is like.
            alike.any(axis=1)[
                np.maximum((asked >= 0).sum(axis=0)[:, 0] - 1, 0), np.arange(len(keys))
            ],
        ]

    def _relatives(self, queries: Sequence[Query], concepts: Ints, strength: Floats) -> Columns:
        """A candidate's children and parents among its rivals, and its ties to the article."""
        parents = self._index.profile.parents
        above = np.where(concepts[..., None] >= 0, parents[np.maximum(concepts, 0)], -1)
        is_parent = (above.transpose(2, 0, 1)[..., None] == concepts[:, None, :]).any(axis=0)
        in_article = np.zeros((4, *concepts.shape), bool)
        for i, query in enumerate(queries):
            if query.nearby:
                nearby = np.fromiter(query.nearby, int)
                in_article[0, i] = (concepts[i, :, None] == nearby).any(axis=1)
                in_article[1, i] = (concepts[i, :, None] == parents[nearby].ravel()).any(axis=1)
                in_article[2, i] = (above[i, :, :, None] == nearby).any(axis=(1, 2))
                in_article[3, i] = True
        return [
            np.einsum("ncp,nc->np", is_parent, strength),
            np.einsum("ncp,np->nc", is_parent, strength),
            *in_article,
        ]


def _coverage(table: _Words, words: Ints, same: Bools, alike: Bools) -> Columns:
    weights = table.weights[words]
    total = weights.sum(axis=0) + 1e-6
    missed = weights * ~alike
    return [
        (weights * same).sum(axis=0) / total,
        missed.sum(axis=0) / total,
        missed.max(axis=0),
        np.any(table.marks[words] & ~same, axis=0),
        np.log1p((words >= 0).sum(axis=0)),
    ]
