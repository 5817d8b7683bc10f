"""Where a vocabulary's names stand in a text. It is how the finder knows a user's own names."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from nosolink.arrays import Bools, Ints
from nosolink.data.text import is_short_form, normalize
from nosolink.data.word_tables import word_table
from nosolink.finder.tokens import Gap, Tokens

MARKS = 10
# Not the comma, which makes the list "hypertension, pulmonary embolism" start with a name.
_WITHIN_NAMES = frozenset([*"-\u2010\u2011\u2013/.'\u2019_", "'s", "\u2019s", "'S", "\u2019S"])


@cache
def glossary_names() -> dict[str, bool]:
    """Lay terms and clinical short forms, each with whether it often means something else."""
    rows = word_table("lay_terms") + word_table("short_forms")
    return {name: len(name) < 3 or "capitals" in rest for name, *rest in rows}


def keyed(name: str) -> tuple[str, bool]:
    """A name's key, and whether it is a short form. Longer capitals are a word in upper case."""
    return normalize(name), is_short_form(name) and sum(map(str.isalpha, name)) <= 5


class Matches(NamedTuple):
    """The first and last token of each name, in order, and whether it is a short form."""

    firsts: Ints
    lasts: Ints
    short: Bools

    def only(self, kept: Bools) -> Matches:
        return Matches(self.firsts[kept], self.lasts[kept], self.short[kept])

    def cover(self, tokens: int) -> Bools:
        """Whether each of so many tokens is part of a name."""
        opened, closed = (np.bincount(at, minlength=tokens) for at in (self.firsts, self.lasts))
        return np.asarray((opened - closed).cumsum() + closed > 0)


class NameMatcher:
    """Made from keys, each with whether it is that of a short form."""

    def __init__(self, names: Iterable[tuple[str, bool]]) -> None:
        self._short: dict[str, bool] = {}
        for key, short in names:
            self._short[key] = short and self._short.get(key, True)
        self._beginnings: set[str] = set()
        level = set(self._short)
        while level := level - self._beginnings - {""}:
            self._beginnings |= level
            level = {key.rpartition(" ")[0] for key in level}

    @classmethod
    def with_glossary(cls, names: Iterable[tuple[str, bool]]) -> Self:
        return cls([*names, *((normalize(n), short) for n, short in glossary_names().items())])

    def match(self, tokens: Tokens) -> Matches:
        """Every name, those within others too."""
        shorts, beginnings = self._short, self._beginnings
        pieces = [
            f" {key}" if key else "" if word in _WITHIN_NAMES else "?"
            for word, key in zip(tokens.words, tokens.keys, strict=True)
        ]
        following = list(map(pieces.__getitem__, tokens.ids.tolist()))
        [starts] = np.array([piece[1:] in beginnings for piece in pieces])[tokens.ids].nonzero()
        ends = tokens.sentences[tokens.sentences.searchsorted(starts, "right")]
        found = []
        for first, end in zip(starts.tolist(), ends.tolist(), strict=True):
            key, last = following[first][1:], first
            while key in beginnings:
                if key in shorts and following[last]:
                    found.append((first, last, shorts[key]))
                if (last := last + 1) == end:
                    break
                key += following[last]
        firsts, lasts, short = np.array(found, np.int64).reshape(-1, 3).T
        return Matches(firsts, lasts, short.astype(bool))


def mark(tokens: Tokens, matches: Matches) -> Bools:
    """All that the network is told of a token besides its word: a row of `MARKS` flags."""
    firsts, lasts, _ = matches
    longest = np.diff(firsts, append=len(tokens)) > 0
    longest &= lasts > np.append([-1], np.maximum.accumulate(np.where(longest, lasts, -1)))[:-1]
    outer = matches.only(longest)
    several = outer.only(outer.firsts < outer.lasts)
    inner = several._replace(firsts=several.firsts + 1, lasts=several.lasts - 1)
    places: list[Ints | Bools] = [
        outer.firsts[(outer.firsts == outer.lasts) & ~outer.short],
        several.firsts,
        inner.cover(len(tokens)),
        several.lasts,
        outer.firsts[outer.short],
        firsts[~longest & ~matches.short],
        lasts[~longest & ~matches.short],
        tokens.gaps == Gap.NONE,
        tokens.gaps == Gap.LINE,
        tokens.sentences[:-1],
    ]
    marks = np.zeros((len(tokens), MARKS), bool)
    for column, rows in enumerate(places):
        marks[rows, column] = True
    marks[tokens.sentences[:-1], -3:-1] = False  # a sentence is read alike wherever it stands
    return marks
