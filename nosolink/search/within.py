"""Candidates from the known names that stand word for word within a mention.

Nearness alone can lose them among the other words: "cystic fibrosis, F508del homozygous".
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats
from nosolink.data.text import FUNCTION_WORDS, normalize
from nosolink.indexer.nearest import Hits, Nearest
from nosolink.search.known import KnownNames
from nosolink.search.reading.qualifiers import modifiers

_KEPT = 2  # names of a mention, the longest
_LONGEST = 6  # words of a name
_SEEN = 24  # words of a mention
_MARK = re.compile(r"[,;:(\[]| -|- ")
_AFTER_HEAD = FUNCTION_WORDS | {"after", "due", "following", "during", "associated", "secondary"}


class Within(NamedTuple):
    """For each candidate, the `share` of the mention's words that are a name of it, if any are.

    Modifiers such as "acute" do not count. `at_head` is whether that name ends where the
    mention's head does. `heads` holds each mention's words up to there.
    """

    share: Floats
    at_head: Bools
    heads: list[str]


def names_within(words: list[str], known: KnownNames) -> list[tuple[int, int, int]]:
    """The start, end and row of each known name that lies in no longer one, the longest first."""
    found, reached = [], 0
    for start, key in enumerate(words):
        end = start + 1 if key in known else 0
        name = key
        for size, word in enumerate(words[start + 1 : start + _LONGEST], 2):
            key = f"{key} {word}"
            if key in known:
                end, name = start + size, key
        if end > reached and known[name] not in known.joint:
            found.append((start, reached := end, known[name]))
    if len(found) > 1:
        found.sort(key=lambda name: (name[0] - name[1], -name[1]))
    return found


def _head_size(text: str, words: list[str], aside: list[int]) -> int:
    """How many of the words come before the first preposition or mark of punctuation."""
    if mark := _MARK.search(text):
        words = words[: len(normalize(text[: mark.start()]).split())]
    if _AFTER_HEAD.isdisjoint(words):
        return len(words)
    ends = (at for at, word in enumerate(words) if word in _AFTER_HEAD and at not in aside)
    return next(ends, len(words))


def add_names_within(
    texts: Sequence[str],
    keys: Sequence[str],
    vectors: Floats,
    hits: Hits,
    nearest: Nearest,
    known: KnownNames,
) -> Within:
    """Put each such concept last among its query's hits, unless it is one of them already."""
    heads, found = list(keys), []
    for i, key in enumerate(keys):
        if len(words := key.split()[:_SEEN]) > 1:
            aside = modifiers(words)
            if 0 < (head := _head_size(texts[i], words, aside)) < len(words):
                heads[i] = " ".join(words[:head])
            for j, (start, end, row) in enumerate(names_within(words, known)[:_KEPT]):
                size = end - start - sum([start <= at < end for at in aside])
                found.append(
                    (i, j, row, size / (len(words) - len(aside) or 1), start < head <= end)
                )
    table, cells = np.zeros((3, len(keys), _KEPT)), np.array(found).reshape(-1, 5).T
    table[:, *cells[:2].astype(int)] = cells[2:]
    rows, shares, at_head = table[0].astype(int), table[1], table[2]
    names = nearest.index.names
    within = Within(np.zeros(hits.names.shape), np.zeros(hits.names.shape, bool), heads)
    for j in range(min(_KEPT, hits.names.shape[1])):
        same = (names.concepts[hits.names] == names.concepts[rows[:, j, None]]) & (hits.names >= 0)
        same &= shares[:, j, None] > 0
        [new] = ((shares[:, j] > 0) & ~same.any(axis=1) & (within.share[:, -1 - j] == 0)).nonzero()
        if len(new):
            hits.names[new, -1 - j], hits.counts[new, -1 - j] = rows[new, j], 0
            scores = nearest.score(vectors[new], names.vectors[rows[new, j, None]])
            hits.scores[new, -1 - j], same[new, -1 - j] = scores[:, 0], True
        within.share[:] = np.maximum(within.share, same * shares[:, j, None])
        within.at_head[:] |= same & (at_head[:, j, None] > 0)
    return within
