"""Typing errors."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import groupby

from nosolink.data.text import normalize_word
from nosolink.indexer import Index
from nosolink.search.lexicon import Lexicon

_SHORTEST = 5  # shorter words are one slip away from too many others
_COMBINING_FORM = re.compile(r"\b(\w{3,}o) (\w+)")  # "thrombo-embolism"


class Speller:
    """Mends a word that is no word, and is one slip from a word of the index.

    One slip only, since two turn "hypo-" into "hyper-".
    """

    def __init__(self, index: Index, lexicon: Lexicon | None) -> None:
        self._index, self._lexicon = index, lexicon
        self._mended = lru_cache(2**12)(self._mend)  # reading asks about a word many times

    @cached_property
    def _known(self) -> frozenset[str]:
        return (self._lexicon or Lexicon.shipped()).words.union(self._index.words)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """The index's words, the commonest first."""
        weights = self._index.statistics.word_weights.tolist()
        pairs = sorted(zip(weights, self._index.words, strict=True))
        return {word: rank for rank, (_, word) in enumerate(pairs)}

    @cached_property
    def _by_shape(self) -> dict[tuple[str, int], list[str]]:
        """Those words by first letter, and by each length that a slip can give them."""
        shapes = defaultdict(list)
        for word in self._ranks:
            for length in range(len(word) - 1, len(word) + 2):
                shapes[word[0], length].append(word)
        return dict(shapes)

    @cached_property
    def _by_letters(self) -> dict[tuple[str, str], list[str]]:
        found = defaultdict(list)
        for word in self._ranks:
            found[word[0], _sorted_letters(word)].append(word)
        return dict(found)

    def correct(self, key: str) -> str:
        if "o " in key:
            key = _COMBINING_FORM.sub(self._join, key)
        words = key.split()
        return key if self._known.issuperset(words) else " ".join(map(self._correct_word, words))

    def _join(self, pair: re.Match[str]) -> str:
        joined = normalize_word(pair[1] + pair[2])
        return joined if joined in self._known else pair[0]

    def _correct_word(self, word: str) -> str:
        if word in self._known or len(word) < _SHORTEST or word.isdigit():
            return word
        return self._mended(word)

    def _mend(self, word: str) -> str:
        if moved := self._with_letter_moved(word):
            return moved
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        # A slip in its ending can hide a plural, or make one of "-itis". And "f" is "ph".
        forms = {
            word,
            word.removesuffix("s"),
            word + "s" * word.endswith("t"),
            word.replace("f", "ph"),
        }
        found = [
            (_consonants(choice) != _consonants(form), self._ranks[choice], choice)
            for form in forms
            for choice, _, _ in extract(
                form,
                self._by_shape.get((form[0], len(form)), ()),
                scorer=OSA.distance,
                score_cutoff=1,
            )
        ]
        if not found:
            return word
        # A wrong vowel is the likeliest slip. Between equally likely words, search decides.
        unlikely, _, best = min(found)
        rivals = (choice for less, _, choice in found if less == unlikely)
        return best if all(rival[:-2] in best for rival in rivals) else word

    def _with_letter_moved(self, word: str) -> str | None:
        """The word that has the same letters, with one in another place: "chron", "crohn"."""
        from rapidfuzz.distance import Indel

        alike = self._by_letters.get((word[0], _sorted_letters(word)), ())
        return next((other for other in alike if Indel.distance(word, other) == 2), None)


def _sorted_letters(word: str) -> str:
    return "".join(sorted(word))


def _consonants(word: str) -> list[str]:
    return [letter for letter, _ in groupby(word) if letter not in "aeiouy"]
