"""The name-to-concept table: what each key may mean, and which keys need no search."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from nosolink.arrays import Bools, Ints
from nosolink.data.text import LONGEST_SHORT_FORM, is_short_form
from nosolink.encoder.features import numbered
from nosolink.indexer.rows import Name, Rows, Source


@dataclass(frozen=True)
class Names(Rows):
    """One row a meaning. Rows of one vector lie together, and within them rows of one key.

    A key's rows are ordered best first. `settled` marks the rows that are their key's answer
    whatever the context; `short` marks abbreviations.
    """

    vectors: Ints
    short: Bools
    settled: Bools

    @classmethod
    def arranged(cls, rows: Rows, canonical: Callable[[str], str]) -> Self:
        """Keys with one `canonical` form share a vector. Blank keys are left out."""
        keys, vectors = _numbers(rows.keys, canonical)
        order, uses = _merged(rows, keys)
        rows = replace(rows.take(order), uses=uses)
        short = _short(rows)
        settled = _settled(rows, keys[order], short)
        columns = (rows.keys, rows.texts, rows.concepts, rows.sources, rows.uses, rows.joint)
        return cls(*columns, vectors[keys[order]], short, settled)

    def extended(self, names: list[Name], canonical: Callable[[str], str]) -> Self:
        """With more names, whose corrections replace earlier ones. New vectors come last."""
        forms = {canonical(name.key) for name in names if name.key}
        if not forms:
            return self
        held = list(map(canonical, self.vector_keys()))
        vectors = {form: vector for vector, form in enumerate(held) if form in forms}
        vectors |= {form: i for i, form in enumerate(sorted(forms - set(vectors)), len(held))}
        touched = np.isin(self.vectors, list(vectors.values()))
        corrected = {name.key for name in names if name.source == Source.CORRECTION}
        kept = [
            name
            for name in self.take(np.flatnonzero(touched))
            if name.source != Source.CORRECTION or name.key not in corrected
        ]
        redone = self.arranged(Rows.of(kept + names), canonical)
        numbers = np.array([vectors[canonical(key)] for key in redone.vector_keys()], np.int32)
        both = self + replace(redone, vectors=numbers[redone.vectors])
        rows = np.flatnonzero(np.concatenate([~touched, np.ones(len(redone.keys), bool)]))
        return both.take(rows[both.vectors[rows].argsort(kind="stable")])

    def corrections(self) -> dict[str, list[int]]:
        """The concepts of each corrected key."""
        found = defaultdict(list)
        for name in self.take(np.flatnonzero(self.sources == Source.CORRECTION)):
            found[name.key].append(name.concept)
        return dict(found)

    def shared_keys(self) -> set[str]:
        """The keys that have more than one concept."""
        rows = np.flatnonzero((np.diff(self.vectors) == 0) & (np.diff(self.concepts) != 0))
        return {self.keys[row] for row in rows.tolist() if self.keys[row] == self.keys[row + 1]}

    def first_rows(self) -> Ints:
        """The first row of each vector, in order."""
        return _run_starts(self.vectors)

    def vector_keys(self, start: int = 0) -> list[str]:
        """One key for each vector from `start` on."""
        return [self.keys[row] for row in self.first_rows()[start:].tolist()]


def _run_starts(values: Ints) -> Ints:
    return np.flatnonzero(np.diff(values, prepend=-1))


def _numbers(keys: list[str], canonical: Callable[[str], str]) -> tuple[Ints, Ints]:
    """A number for each key, which is -1 for a blank one; and the vector of each number.

    Keys are numbered by vector, and vectors as they are met, which keeps a concept's own together.
    """
    [_blank, *distinct], places = numbered(chain([""], keys))
    _, vectors = numbered(map(canonical, distinct))
    order = vectors.argsort(kind="stable")
    numbers = np.full(1 + len(distinct), -1)
    numbers[1 + order] = np.arange(len(distinct))
    return numbers[places[1:]], vectors[order]


def _merged(rows: Rows, keys: Ints) -> tuple[Ints, Ints]:
    """The row that stands for each meaning, and the uses of all that say the same.

    Within a key, corrections come first, then meanings by use in the corpus, then by source.
    """
    usual = rows.sources != Source.CORRECTION
    [kept] = (keys >= 0).nonzero()
    facets = [facet[kept] for facet in (keys, rows.concepts, rows.joint, usual)]
    meanings = np.ravel_multi_index(facets, (len(keys), int(rows.concepts.max()) + 1, 2, 2))
    order = np.lexsort((rows.sources[kept], meanings))
    starts, alike = _run_starts(meanings[order]), kept[order]
    firsts, uses = alike[starts], np.add.reduceat(rows.uses[alike], starts, dtype=np.int32)
    ties = (firsts, rows.sources[firsts], rows.joint[firsts], -uses, usual[firsts])
    best_first = np.lexsort((*ties, keys[firsts]))
    return firsts[best_first], uses[best_first]


def _short(rows: Rows) -> Bools:
    """Longer capitals are taken for a word in upper case, as OMIM writes its names."""
    short = np.fromiter(map(len, rows.texts), int) <= LONGEST_SHORT_FORM
    short &= rows.sources > Source.PREFERRED
    texts = (rows.texts[row] for row in np.flatnonzero(short).tolist())
    short[short] = [is_short_form(text) and sum(map(str.isalpha, text)) <= 5 for text in texts]
    return short


def _settled(rows: Rows, keys: Ints, short: Bools) -> Bools:
    """The rows of each key's best answer, if it is a correction or is clear of its rival."""
    sources, uses, joint = rows.sources, rows.uses, rows.joint
    best = _run_starts(keys)
    together = np.bincount(keys, joint & (sources == sources[best][keys])).astype(int)
    rival = best + np.where(joint[best], together, 1)
    alone = rival == np.append(best[1:], len(keys))
    rival_uses, rival_source = uses.take(rival, mode="clip"), sources.take(rival, mode="clip")
    ahead = np.where(uses[best], uses[best] > 4 * rival_uses, sources[best] < rival_source)
    clear = (sources[best] == Source.CORRECTION) | (alone | ahead) & (joint[best] | ~short[best])
    return np.asarray(clear[keys] & (np.arange(len(keys)) < rival[keys]))
