"""The name table: what each key may mean, and which keys need no search."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from nosolink.arrays import Bools, Ints
from nosolink.data.text import LONGEST_SHORT_FORM, content_words, is_short_form
from nosolink.encoder.features import digests, numbered, word_lists
from nosolink.indexer.rows import Meanings, NameKind

WORDS = 8  # words kept of a name or mention when the two are compared word by word


@dataclass(frozen=True)
class Names(Meanings):
    """One row a meaning. Rows of one vector lie together, and within them rows of one key.

    A key's rows are ordered best first. `known` marks the rows that are their key's answer
    whatever the context, and `short` marks abbreviations. `forms` is a digest of what the keys of
    a vector have in common. `words` holds a key's content words as positions in a list of words,
    padded with -1.
    """

    vectors: Ints
    short: Bools
    known: Bools
    forms: Ints
    words: Ints

    @classmethod
    def arranged(
        cls, rows: Meanings, canonical: Callable[[str], str], words: Iterable[str] = ()
    ) -> tuple[Self, list[str]]:
        """The table, and its list of words, which starts with those given.

        Keys with one `canonical` form share a vector. Blank keys are left out.
        """
        keys, vectors, forms = _numbers(rows.keys, canonical)
        order, uses = _merged(rows, keys)
        rows, keys = replace(rows.take(order), uses=uses), keys[order]
        short = _short(rows)
        listed, content = word_lists(map(content_words, rows.keys), words)
        table = cls(
            **vars(rows),
            vectors=vectors[keys],
            short=short,
            known=_known(rows, keys, short),
            forms=form_digests(forms)[vectors[keys]],
            words=content.padded(WORDS),
        )
        return table, listed

    def extended(
        self, more: Meanings, canonical: Callable[[str], str], words: list[str]
    ) -> tuple[Self, list[str]]:
        """With more rows, whose corrections replace earlier ones. New vectors come last."""
        forms = set(map(canonical, filter(None, more.keys)))
        if not forms:
            return self, words
        alike = np.flatnonzero(np.isin(self.forms, form_digests(forms))).tolist()
        touched = [row for row in alike if canonical(self.keys[row]) in forms]
        vectors = {canonical(self.keys[row]): self.vectors.item(row) for row in touched}
        first_new = self.vectors.item(-1) + 1
        vectors |= {form: i for i, form in enumerate(sorted(forms - set(vectors)), first_new)}

        corrected = {row.key for row in more if row.kind == NameKind.CORRECTION}
        kept = [
            row
            for row in self.take(np.array(touched, int))
            if row.kind != NameKind.CORRECTION or row.key not in corrected
        ]
        redone, words = self.arranged(Meanings.of(kept) + more, canonical, words)
        numbers = np.array([vectors[canonical(key)] for key in redone.vector_keys()], np.int32)
        both = self + replace(redone, vectors=numbers[redone.vectors])
        rows = np.delete(np.arange(len(both.keys)), touched)
        return both.take(rows[both.vectors[rows].argsort(kind="stable")]), words

    def first_rows(self) -> Ints:
        """The first row of each vector, in order."""
        return _run_starts(self.vectors)

    def vector_keys(self, start: int = 0) -> list[str]:
        """One key for each vector from `start` on."""
        return [self.keys[row] for row in self.first_rows()[start:].tolist()]


def form_digests(forms: Iterable[str]) -> Ints:
    return digests(map(str.encode, forms)).astype(np.uint32)


def _run_starts(values: Ints) -> Ints:
    return np.flatnonzero(np.diff(values, prepend=-1))


def _numbers(keys: list[str], canonical: Callable[[str], str]) -> tuple[Ints, Ints, list[str]]:
    """A number for each key (-1 if blank), the vector of each number, and each vector's form.

    Keys are numbered by vector, and vectors as they are met, which keeps a concept's own together.
    """
    [_blank, *distinct], places = numbered(chain([""], keys))
    forms, vectors = numbered(map(canonical, distinct))
    order = vectors.argsort(kind="stable")
    numbers = np.full(1 + len(distinct), -1)
    numbers[1 + order] = np.arange(len(distinct))
    return numbers[places[1:]], vectors[order], forms


def _merged(rows: Meanings, keys: Ints) -> tuple[Ints, Ints]:
    """The row that stands for each meaning, and the uses of all that say the same.

    Within a key, corrections come first, then meanings by use in the corpus, then by kind.
    """
    usual = rows.kinds != NameKind.CORRECTION
    [kept] = (keys >= 0).nonzero()
    facets = [facet[kept] for facet in (keys, rows.concepts, rows.joint, usual)]
    meanings = np.ravel_multi_index(facets, (len(keys), int(rows.concepts.max()) + 1, 2, 2))
    order = np.lexsort((rows.kinds[kept], meanings))
    starts, alike = _run_starts(meanings[order]), kept[order]
    firsts, uses = alike[starts], np.add.reduceat(rows.uses[alike], starts, dtype=np.int32)
    ties = (firsts, rows.kinds[firsts], rows.joint[firsts], -uses, usual[firsts])
    best_first = np.lexsort((*ties, keys[firsts]))
    return firsts[best_first], uses[best_first]


def _short(rows: Meanings) -> Bools:
    """Longer capitals are taken for a word in upper case, as OMIM writes its names."""
    short = np.fromiter(map(len, rows.texts), int) <= LONGEST_SHORT_FORM
    short &= rows.kinds > NameKind.PREFERRED
    texts = (rows.texts[row] for row in np.flatnonzero(short).tolist())
    short[short] = [is_short_form(text) and sum(map(str.isalpha, text)) <= 5 for text in texts]
    return short


def _known(rows: Meanings, keys: Ints, short: Bools) -> Bools:
    """The rows of each key's best answer, if it is a correction or is clear of its rival."""
    kinds, uses, joint = rows.kinds, rows.uses, rows.joint
    best = _run_starts(keys)
    together = np.bincount(keys, joint & (kinds == kinds[best][keys])).astype(int)
    rival = best + np.where(joint[best], together, 1)
    alone = rival == np.append(best[1:], len(keys))
    rival_uses, rival_kind = uses.take(rival, mode="clip"), kinds.take(rival, mode="clip")
    ahead = np.where(uses[best], uses[best] > 4 * rival_uses, kinds[best] < rival_kind)
    # One or two articles may have meant something narrower by another concept's own name.
    named = np.minimum.reduceat(kinds, best) <= NameKind.SYNONYM
    ahead &= ~named | (kinds[best] <= NameKind.SYNONYM) | (uses[best] > 2)
    clear = (kinds[best] == NameKind.CORRECTION) | (alone | ahead) & (joint[best] | ~short[best])
    return np.asarray(clear[keys] & (np.arange(len(keys)) < rival[keys]))
