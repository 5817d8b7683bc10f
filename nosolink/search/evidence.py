"""The features that a candidate is judged by. None of them belongs to any one concept."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.encoder.features import word_lists
from nosolink.indexer import Index
from nosolink.indexer.nearest import Hits
from nosolink.indexer.profile import WORDS, content_words, pack_letters
from nosolink.indexer.rows import Source

_STEM = 2**40 - 1  # the first five letters of a packed word
_UNKNOWN, _NONE = -2, -3  # a mention's word that no name has, and its padding
Columns = list[Floats | Ints | Bools | float]


class Query(NamedTuple):
    """A mention or a part of one, its key, and the concepts that its article names."""

    text: str
    key: str
    nearby: frozenset[int] = frozenset()


class _Words(NamedTuple):
    """A row for each word, and a last one for the padding."""

    stems: Ints
    weights: Floats
    marks: Bools

    @classmethod
    def of(cls, words: list[str], weights: Floats) -> _Words:
        marks = [len(word) == 1 or word.isdigit() for word in words]  # "type 2", "hepatitis B"
        stems = pack_letters([*words, ""]) & _STEM
        wide = np.concatenate([weights, [0]], dtype=np.float64)  # sums alike in any batch
        return cls(stems, wide, np.array([*marks, False]))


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
        short: Bools,
        hits: Hits,
        preferred: Floats,
        initials: Ints,
    ) -> Floats:
        """`keys` are the queries' own, with typing errors mended; `short` marks short forms.

        `preferred` scores each candidate's preferred name, and `initials` counts the concepts
        that share the initials of a candidate that has a name with them.
        """
        names = self._index.names
        concepts, sources = names.concepts[hits.names], names.sources[hits.names]
        priors = self._priors.take(concepts, axis=1)
        concepts[hits.names < 0] = -2
        own, reference = self._index.scale
        scores, preferred = np.interp([hits.scores, preferred], own, reference)
        mended = [key != query.key for key, query in zip(keys, queries, strict=True)]
        behind, equal, initialed = scores - scores[:, :1], scores > 0.999, initials > 0
        columns: Columns = [
            scores,
            behind,
            np.maximum(scores - scores[:, 1:2], 0),
            equal,
            equal.sum(axis=1, keepdims=True) > 1,
            preferred,
            np.log1p(hits.counts),
            sources <= Source.PREFERRED,
            sources == Source.MENTION,
            names.joint[hits.names],
            np.log1p(names.uses[hits.names]),
            names.short[hits.names],
            short[:, None],
            np.array(mended)[:, None],
            initialed / np.maximum(initials, 1) ** 0.5,
            np.log1p(initials.max(axis=1, keepdims=True)),
            initialed * (priors[1] + priors[2]),
            self._has_corpus,
            self._has_hierarchy,
            *priors,
            *self._overlap(keys, hits),
            *self._relatives(queries, concepts, np.exp(10 * behind)),
        ]
        features = np.empty((len(columns), *scores.shape), np.float32)
        for i, column in enumerate(columns):
            features[i] = column
        return features.transpose(1, 2, 0)

    def _overlap(self, keys: list[str], hits: Hits) -> Columns:
        """How much of the mention the name covers, and how much of the name the mention does."""
        distinct, rows = word_lists(map(content_words, keys))
        asked = rows.padded(WORDS).T[:, :, None]
        positions = np.array([self._positions.get(word, _UNKNOWN) for word in distinct] + [_NONE])
        weights = np.where(positions < 0, 1, self._words.weights.take(positions, mode="clip"))
        words = _Words.of(distinct, weights[:-1])
        vectors = self._index.names.vectors[hits.names]
        found = np.ascontiguousarray(self._index.profile.vector_words[vectors].transpose(2, 0, 1))

        # Axes: the mention's words, the name's words, queries, candidates.
        places = positions[asked].astype(np.int32)
        same = places.repeat(found.shape[2], axis=2)[:, None] == found
        alike = (
            words.stems[asked].repeat(found.shape[2], axis=2)[:, None] == self._words.stems[found]
        )
        met, sizes = alike.any(axis=1), np.maximum((asked >= 0).sum(axis=0), 1)
        return [
            *_coverage(words, asked, same.any(axis=1), met),
            *_coverage(self._words, found, same.any(axis=0), alike.any(axis=0)),
            (places == _UNKNOWN).sum(axis=0) / sizes,
            np.minimum(list(map(len, keys)), 12)[:, None],
            met[sizes[:, 0] - 1, np.arange(len(keys))],  # the last word, which is usually the head
        ]

    def _relatives(self, queries: Sequence[Query], concepts: Ints, strength: Floats) -> Columns:
        """A candidate's children and parents among its rivals, and its ties to the article."""
        parents = self._index.profile.parents
        above = np.where(concepts[..., None] >= 0, parents.take(concepts, 0, mode="clip"), -1)
        is_parent = (above.transpose(2, 0, 1).copy()[..., None] == concepts[:, None]).any(axis=0)
        in_article = np.zeros((4, *concepts.shape), bool)
        by_article = defaultdict(list)
        for i, query in enumerate(queries):
            by_article[query.nearby].append(i)
        for nearby, rows in by_article.items():
            if nearby:
                broader, own = set(parents[list(nearby)].flat), concepts[rows].ravel().tolist()
                in_article[:, rows] = np.reshape(
                    [
                        [concept in nearby for concept in own],
                        [concept in broader for concept in own],
                        [
                            not nearby.isdisjoint(ids)
                            for ids in above[rows].reshape(len(own), -1).tolist()
                        ],
                        [True] * len(own),
                    ],
                    (4, len(rows), -1),
                )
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
