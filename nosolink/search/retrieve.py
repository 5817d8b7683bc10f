"""The fourth step: shortlist the concepts whose names are nearest to each query."""

from collections.abc import Sequence
from functools import cached_property
from itertools import batched
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.text import is_short_form
from nosolink.encoder.features import numbered
from nosolink.indexer.nearest import DEPTH, Hits, Nearest
from nosolink.search.initials import Initials
from nosolink.search.known import KnownNames
from nosolink.search.read import Query
from nosolink.search.spelling import Speller
from nosolink.search.within import Within, add_names_within

WIDTH = 8  # candidates for each query
_BATCH = 2048  # keys searched at a time, which bounds memory


class Shortlist(NamedTuple):
    """A row for each query, and a column for each of its candidates.

    `keys` are the queries' own, with typing errors mended, and `short` marks short forms.
    `preferred` scores each candidate's preferred name. For a candidate with a name whose initials
    spell the short form, `initials` counts the concepts that have such a name.
    """

    queries: Sequence[Query]
    keys: list[str]
    short: Bools
    hits: Hits
    preferred: Floats
    initials: Ints
    within: Within


class Retriever:
    def __init__(self, nearest: Nearest, known: KnownNames, speller: Speller) -> None:
        self._known = known
        self._nearest, self._index, self._speller = nearest, nearest.index, speller

    def retrieve(self, queries: Sequence[Query]) -> Shortlist:
        # Texts that differ in case, or come from different articles, are searched once.
        typed, asked = numbered([query.key for query in queries])
        keys = list(map(self._speller.correct, typed))
        vectors = self._index.encoder.encode_keys(keys)
        hits = self._nearest.pool(vectors, DEPTH, WIDTH).of(asked)
        keys, vectors = [keys[i] for i in asked.tolist()], vectors[asked]
        texts = [query.text for query in queries]
        within = add_names_within(texts, keys, vectors, hits, self._nearest, self._known)
        initials = np.zeros(hits.names.shape, np.int64)
        short = np.array([is_short_form(text.strip()) for text in texts])
        for i in short.nonzero()[0].tolist():
            initials[i] = self._initials.add(queries[i].key, vectors[i], hits.of(i))
        concepts = self._index.names.concepts[hits.names]
        preferred = self._nearest.score(vectors, self._index.statistics.preferred[concepts])
        return Shortlist(queries, keys, short, hits, preferred, initials, within)

    def nearest(self, keys: Sequence[str], top_k: int) -> dict[str, tuple[Ints, Floats]]:
        """For each key that is not blank, the names and scores of its `top_k` nearest concepts."""
        found: dict[str, tuple[Ints, Floats]] = {}
        for batch in batched(filter(None, dict.fromkeys(keys)), _BATCH, strict=False):
            vectors = self._index.encoder.encode_keys(list(map(self._speller.correct, batch)))
            hits = self._nearest.concepts(vectors, top_k)
            found.update(zip(batch, zip(hits.names, hits.scores, strict=True), strict=True))
        return found

    @cached_property
    def _initials(self) -> Initials:
        return Initials(self._nearest)
