"""From query vectors to ranked, distinct concepts."""

from typing import NamedTuple

import numpy as np

from nosolink.arrays import Floats, Ints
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
        self._scan = open_scan(index.store, device, exact=exact, float16=float16)
        self._exact_scan = cpu_scan(index.store, exact=True)
        self._flat = exact_part(index.store)
        self._postings, self._starts = index.profile.postings, index.profile.posting_starts

    def score(self, queries: Floats, vectors: Ints) -> Floats:
        """The inner product of each query with each of its own row of stored vectors."""
        return rescore(self._flat, queries, vectors)

    def concepts(self, queries: Floats, k: int) -> Hits:
        """Exactly k concepts for each query, or all there are. One may own many near names."""
        k = min(k, self.index.findable)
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
        depth = min(depth, self._flat.ntotal)
        deep = depth > GPU_DEPTH or depth == self._flat.ntotal
        vectors = np.sort((self._exact_scan if deep else self._scan)(queries, depth), axis=1)
        scores = self.score(queries, vectors)
        order = np.argsort(-scores, axis=1, kind="stable")
        order += np.arange(0, order.size, depth)[:, None]
        vectors, scores = vectors.take(order.ravel()), scores.take(order.ravel())

        # One entry for each concept of each vector, still by query and from best to worst.
        starts = self._starts[vectors]
        sizes = self._starts[vectors + 1] - starts
        source = np.repeat(np.arange(len(vectors)), sizes)
        names = self._postings[np.arange(len(source)) + (starts + sizes - sizes.cumsum())[source]]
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
