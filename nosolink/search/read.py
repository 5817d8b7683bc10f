"""The first step: read what a mention's words assert, before any name is looked up."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from nosolink.data.text import normalize
from nosolink.indexer import Index
from nosolink.search.article import Article
from nosolink.search.known import KnownNames
from nosolink.search.reading.assertion import cues, scopes
from nosolink.search.reading.glossary import Glossary, entries, outranked
from nosolink.search.reading.identifiers import MAY_CITE, Cited, Identifiers
from nosolink.search.reading.lists import items
from nosolink.search.reading.names import NameSet, key_of
from nosolink.search.reading.qualifiers import Cores, patterns, removable
from nosolink.search.reading.sieve import Sieve, whole_words
from nosolink.search.reading.tidy import UNTIDY, tidied
from nosolink.search.results import Assertion, Reason
from nosolink.search.spelling import Speller

type Mention = tuple[str, Article | None]

# Marks that a key drops and that can change what a known name means: "HIV-", "gout?".
_TELLING_MARK = re.compile(r"[;|?\n]|[-+]\)?\s*$")
_SEPARATOR = r"(?:[,/]|\b(?:and|n?or|vs|versus|plus|well)\b)"


class Query(NamedTuple):
    """Text to find a concept for, with its short forms written out, and its key."""

    text: str
    key: str
    article: Article | None = None


class Item(NamedTuple):
    """One thing that a mention says: a query, the ids `cited` beside it, or both.

    `broader` is whether the `qualifiers` that were set aside said anything. With a `refusal`, the
    query is only the best guess, for a threshold of 0.
    """

    query: Query
    assertion: Assertion = "present"
    qualifiers: tuple[str, ...] = ()
    broader: bool = False
    refusal: Reason | None = None
    cited: tuple[Cited, ...] = ()


@cache
def _signs() -> Sieve:
    """Of anything to read. One separator is none, since the split step takes a plain pair."""
    words = whole_words(*cues().telling, *patterns().telling)
    return Sieve([UNTIDY, MAY_CITE.pattern, f"(?i){words}|{_SEPARATOR}.*{_SEPARATOR}"])


class Reader:
    def __init__(self, index: Index, known: KnownNames, speller: Speller) -> None:
        self._index, self._known, self._speller = index, known, speller
        self._identifiers = Identifiers(index)

    def read(self, mentions: Iterable[Mention], single: bool) -> list[list[Item]]:
        """The items of each mention."""
        known, glossed = self._known, entries()
        readings = []
        for written, article in mentions:
            text = article.resolve(written) if article else written
            key = normalize(text)
            if not key:
                as_it_stands = True
            elif key in known:
                as_it_stands = key not in glossed and not _TELLING_MARK.search(text)
                as_it_stands = as_it_stands or self._is_own_name(text, key)
            else:
                as_it_stands = self._is_plain(text, key)
            found = [] if as_it_stands else list(self._items(text, article, single))
            readings.append(found or [Item(Query(text, key, article))])
        return readings

    def _is_own_name(self, text: str, key: str) -> bool:
        if key in entries():
            return key in self._outranked and not _TELLING_MARK.search(text)
        return self._known.texts[self._known[key]] == text

    def _is_plain(self, text: str, key: str) -> bool:
        """Whether reading would find nothing, which is far quicker to see than to do."""
        return not (
            _signs().passing(text)
            or key in entries()
            or text in self._index.concepts.positions
            or self._glossary.may_apply(text, key)
        )

    def _items(self, text: str, article: Article | None, single: bool) -> Iterator[Item]:
        text, cited = self._identifiers.taken_from(text)
        blanks = dict.fromkeys(map(ord, cited), " ")
        for words, assertion in self._statements(text, bool(cited), single):
            ids = tuple(cited[letter] for letter in words if letter in cited) if cited else ()
            core = self._cores.core(words.translate(blanks) if ids else words)
            query = Query(core.text, key_of(core.text), article)
            if query.key or ids:
                yield Item(query, assertion, core.qualifiers, core.broader, core.refusal, ids)

    def _statements(self, text: str, cites: bool, single: bool) -> Iterator[tuple[str, Assertion]]:
        entry = None if cites or _TELLING_MARK.search(text) else self._glossary.entry(text)
        if not entry:
            text = tidied(text, self._names)
            entry = None if cites else self._glossary.entry(text)
        # "Not applicable" denies nothing, and "afebrile" does.
        if entry and not entry.denies:
            yield text, "present"
            return
        if self._glossary.may_apply(text, key_of(text)):
            text = self._glossary.written_out(text, [*cues().find(text), *removable(text)])
        for start, end, assertion in scopes(text, self._cores.is_name, partial(self._holds, text)):
            for words in items(text[start:end], self._cores, only_sure=single):
                yield words, assertion

    def _holds(self, text: str, start: int, end: int, sides: str) -> bool:
        """Whether a cue is part of a name, or of a longer qualifier such as "HER2-negative"."""
        around = (q for q in removable(text) if q.start <= start and end <= q.end)
        if any(q[:2] != (start, end) and q.labels != ("contrast",) for q in around):
            return True
        return self._names.holds(text, start, end, sides)

    # Known names need none of these.

    @cached_property
    def _names(self) -> NameSet:
        return NameSet(self._index, self._speller)

    @cached_property
    def _glossary(self) -> Glossary:
        return Glossary(self._names, self._outranked)

    @cached_property
    def _outranked(self) -> set[str]:
        return outranked(self._index)

    @cached_property
    def _cores(self) -> Cores:
        return Cores(self._names, self._glossary)
