"""From query vectors to ranked, distinct concepts."""

from typing import NamedTuple

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.background import aside
from nosolink.indexer.index import Index
from nosolink.indexer.scan import GPU_DEPTH, cpu_scan, open_scan, rescore
from nosolink.indexer.vectors import exact_part

DEPTH = 40  # vectors taken from the scan at first
_CELLS = 2**21  # queries times depth in hand at a time


class Hits(NamedTuple):
    """For each query, concepts from best to worst, each given by the row of its best name.

    `names` is padded with -1. `counts` is how many of the concept's names the scan met.
    """

    names: Ints
    scores: Floats
    counts: Ints

    @classmethod
    def empty(cls, queries: int, width: int) -> Hits:
        shape = (queries, width)
        return cls(np.full(shape, -1), np.zeros(shape, np.float32), np.zeros(shape, np.int64))

    def of(self, queries: int | Ints) -> Hits:
        """A copy of several queries' hits, or a view of one's."""
        return Hits(self.names[queries], self.scores[queries], self.counts[queries])


class Nearest:
    """Searches an index on one device.

    Scores are always taken from the exact vectors, pair by pair, so they depend on neither the
    device nor the batch. Ties go to the earlier row of the name table.
    """

    def __init__(self, index: Index, device: str, *, exact: bool, float16: bool) -> None:
        self.index = index
        store, self._added = index.vectors.store, index.vectors.added
        self._scan = open_scan(store, device, exact=exact, float16=float16)
        self._exact_scan = cpu_scan(store, exact=True)
        self._added_scan = cpu_scan(self._added, exact=True)
        self._flat = exact_part(store)
        self._stored, self._late = store.ntotal, self._added.ntotal

    def score(self, queries: Floats, vectors: Ints) -> Floats:
        """The inner product of each query with each of its own row of stored vectors."""
        if not self._late:
            return rescore(self._flat, queries, vectors)
        stored = rescore(self._flat, queries, np.minimum(vectors, self._stored - 1))
        added = rescore(self._added, queries, np.maximum(vectors - self._stored, 0))
        return np.where(vectors < self._stored, stored, added)

    def concepts(self, queries: Floats, k: int) -> Hits:
        """Exactly k concepts for each query, or all there are. One may own many near names."""
        k = min(k, self.index.statistics.findable)
        hits = Hits.empty(len(queries), k)
        waiting, depth = np.arange(len(queries)), DEPTH if k == 1 else max(2 * DEPTH, 10 * k)
        while len(waiting):
            size = max(1, _CELLS // depth)
            for block in np.split(waiting, range(size, len(waiting), size)):
                for column, found in zip(hits, self.pool(queries[block], depth, k), strict=True):
                    column[block] = found
            waiting, depth = waiting[hits.names[waiting, -1] < 0], 4 * depth
        return hits

    def pool(self, queries: Floats, depth: int, width: int) -> Hits:
        """Up to `width` concepts among the `depth` nearest vectors."""
        depth = min(depth, self._stored + self._late)
        with aside():
            vectors = np.sort(self._proposed(queries, depth), axis=1)
            scores = self.score(queries, vectors)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :depth]
        order += np.arange(0, scores.size, scores.shape[1])[:, None]
        vectors, scores = vectors.take(order.ravel()), scores.take(order.ravel())

        # One entry for each concept of each vector, still by query and from best to worst.
        postings, bounds = self.index.statistics.postings
        starts = bounds[vectors]
        sizes = bounds[vectors + 1] - starts
        source = np.repeat(np.arange(len(vectors)), sizes)
        names = postings[np.arange(len(source)) + (starts + sizes - sizes.cumsum())[source]]
        pairs = source // depth * len(self.index.ids) + self.index.names.concepts[names]
        counts = _counted_at_first(pairs)
        [firsts] = counts.nonzero()
        query = source[firsts] // depth
        rank = np.arange(len(query)) - query.searchsorted(query)
        kept = rank < width
        hits, cells = Hits.empty(len(queries), width), (query[kept], rank[kept])
        firsts = firsts[kept]
        hits.names[cells] = names[firsts]
        hits.scores[cells] = scores[source[firsts]]
        hits.counts[cells] = counts[firsts]
        return hits

    def _proposed(self, queries: Floats, depth: int) -> Ints:
        """For each query, at least `depth` vectors among which its nearest are."""
        deep = depth > GPU_DEPTH or depth >= self._stored
        vectors = (self._exact_scan if deep else self._scan)(queries, min(depth, self._stored))
        if not self._late:
            return vectors
        added = self._added_scan(queries, min(depth, self._late))
        return np.hstack([vectors, self._stored + added])


def _counted_at_first(values: Ints) -> Ints:
    """How often each value occurs, in the place where it first does; elsewhere zero."""
    order = values.argsort()
    ordered = values[order]
    new = np.ones(len(values) + 1, bool)
    new[1:-1] = ordered[1:] != ordered[:-1]
    [bounds] = new.nonzero()
    counts = np.zeros(len(values), np.int64)
    counts[np.minimum.reduceat(order, bounds[:-1])] = bounds[1:] - bounds[:-1]
    return counts
