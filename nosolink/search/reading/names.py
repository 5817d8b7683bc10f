"""Asking whether a stretch of text is a name of the index, or part of one."""

import zlib
from collections import defaultdict
from functools import lru_cache

import numpy as np

from nosolink.data.text import content_words, normalize
from nosolink.indexer import Index
from nosolink.search.spelling import Speller

_ROOT = 7  # letters that words are compared by, so that "bacterial" meets "bacterium"
_REACH = 100  # characters on either side of a word that a name may cover
_FORGIVEN = 5  # a mention may leave out one word in this many of a name

key_of = lru_cache(256)(normalize)  # each part of reading asks about the same text


class NameSet:
    """The names that are spelled out. Spelling and typing errors make no difference to it."""

    def __init__(self, index: Index, speller: Speller) -> None:
        self._index, self._speller = index, speller
        self._forms = set(index.names.forms[~index.names.short].tolist())
        self._positions = {word: i for i, word in enumerate(index.words)}
        self._by_word: dict[str, dict[str, list[str]]] = {}
        self.has = lru_cache(256)(self._has)

    def _has(self, text: str) -> bool:
        """Whether the text is a name, in any order of words that the encoder takes as the same."""
        if len(text) > 2 * _REACH:
            return False
        key = self._speller.correct(key_of(text))
        return zlib.crc32(self._index.encoder.canonical(key).encode()) in self._forms

    def has_word(self, word: str) -> bool:
        return normalize(word) in self._positions

    def holds(self, text: str, start: int, end: int, sides: str = "before after") -> bool:
        """Whether a phrase, with the word on one of these sides, is part of a name in the text.

        "Severe migraine without aura" holds "without", and "aura without migraine" does not.
        """
        before, own, after = (
            self._speller.correct(key_of(part)).split() if part else []
            for part in (text[:start][-_REACH:], text[start:end], text[end : end + _REACH])
        )
        beside = {"before": [*before[-1:], *own], "after": [*own, *after[:1]]}
        phrases = [_roots(beside[side]) for side in sides.split() if beside[side] != own]
        telling = [word for word in own if word in self._positions]
        if not phrases or not telling:
            return False
        roots = {word[:_ROOT] for word in (*before, *own, *after)}
        names = self._with_word(max(telling, key=len))
        return any(
            _is_within(key, roots) and any(phrase in _roots(key.split()) for phrase in phrases)
            for root in roots
            for key in names.get(root, ())
        )

    def _with_word(self, word: str) -> dict[str, list[str]]:
        """The keys that have a word, each under the root of its rarest word."""
        if word not in self._by_word:
            names, weights = self._index.names, self._index.statistics.word_weights
            rows = np.flatnonzero(names.words == self._positions[word]) // names.words.shape[1]
            words = names.words[rows]
            rarest = words[np.arange(len(rows)), np.where(words < 0, 0, weights[words]).argmax(1)]
            found = defaultdict(list)
            for row, position in zip(rows.tolist(), rarest.tolist(), strict=True):
                found[self._index.words[position][:_ROOT]].append(names.keys[row])
            self._by_word[word] = dict(found)
        return self._by_word[word]


def _roots(words: list[str]) -> str:
    return f" {' '.join(word[:_ROOT] for word in words)} "


def _is_within(key: str, roots: set[str]) -> bool:
    own = content_words(key)
    return sum(word[:_ROOT] not in roots for word in own) <= len(own) // _FORGIVEN
