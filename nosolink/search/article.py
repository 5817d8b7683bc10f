"""What the text around a mention says about it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress

from nosolink.data.abbreviations import Abbreviations, abbreviates
from nosolink.data.text import is_short_form, normalize
from nosolink.indexer import Index
from nosolink.search.known import KnownNames

_LONGEST_NAME = 6  # words, when names are picked out of running text
_MOST_OTHERS = 200  # mentions that a short form is tried against, which keeps the cost linear
_MOST_RESOLVED = 1024  # mentions that are remembered, since an article may be kept for many calls
# A long text is searched for names a piece at a time, so that other threads get their turn.
_PIECE = re.compile(r".{1,50000}(?=\s|$)|.{50000}", re.DOTALL)


class Article:
    """A context and its disease mentions. If none are given, the known names in it stand in."""

    def __init__(
        self, index: Index, known: KnownNames, text: str, mentions: Sequence[str] | None = None
    ) -> None:
        self._index, self._known, self._mentions = index, known, mentions
        self._abbreviations = Abbreviations(text)
        self._resolved: dict[str, str] = {}

    def resolve(self, mention: str) -> str:
        """The mention with its short forms written out, as far as the article explains them."""
        if (resolved := self._resolved.get(mention)) is None:
            if len(self._resolved) >= _MOST_RESOLVED:
                self._resolved.clear()
            resolved = self._resolved[mention] = self._resolve(mention)
        return resolved

    def defines(self, mention: str) -> bool:
        """Whether the mention is a short form that the text itself defines."""
        return is_short_form(mention) and self._abbreviations.expand(mention) != mention

    def _resolve(self, mention: str) -> str:
        if mention[1:].islower() and normalize(mention) in self._known:
            return mention  # a plain name, for which the article need not be read
        expanded = self._abbreviations.expand(mention)
        if is_short_form(mention):
            return self._guess(mention.strip()) if expanded == mention else expanded
        # "HIV infection" is a name as it stands.
        spoiled = expanded != mention and " " in mention and normalize(expanded) not in self._known
        return mention if spoiled and normalize(mention) in self._known else expanded

    def _guess(self, short: str) -> str:
        """The other mention that an undefined short form can stand for, if they agree."""
        fitting = [text for text in self._others[:_MOST_OTHERS] if abbreviates(short, text)]
        concepts = [self._concept(text) for text in fitting]
        if not fitting or len(set(concepts) - {None}) > 1:
            return short
        return min(zip(fitting, concepts, strict=True), key=lambda pair: pair[1] is None)[0]

    @cached_property
    def concepts(self) -> frozenset[int]:
        """The concepts that the article names beyond doubt."""
        return frozenset(c for c in map(self._concept, self._others) if c is not None)

    def _concept(self, text: str) -> int | None:
        row = self._known.single(normalize(text))
        return None if row is None else int(self._index.names.concepts[row])

    @cached_property
    def _others(self) -> list[str]:
        if self._mentions is not None:
            return [self._abbreviations.expand(text) for text in dict.fromkeys(self._mentions)]
        pieces = _PIECE.findall(self._abbreviations.text)
        return list(dict.fromkeys(name for piece in pieces for name in self._names_in(piece)))

    def _names_in(self, text: str) -> Iterator[str]:
        words = spans = normalize(text).split()
        longest: dict[int, str] = {}  # the longest name that starts at each word
        for size in range(1, _LONGEST_NAME + 1):
            if size > 1:
                spans = list(map(" ".join, zip(spans, words[size - 1 :], strict=False)))
            longest.update(compress(enumerate(spans), map(self._known.__contains__, spans)))
        end = 0
        for start, name in sorted(longest.items()):
            if start >= end:
                yield name
                end = start + name.count(" ") + 1
