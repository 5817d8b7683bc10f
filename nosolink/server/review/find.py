"""The concept finder: concepts by id, by the first letters of a name, or by likeness."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from nosolink import Candidate, Linker
from nosolink.indexer import Index
from nosolink.indexer.rows import NameKind

SHOWN = 6
_SURE = 0.8
_PREFERRED = 5  # other names that a preferred one weighs as much as
_ID = re.compile(r"[a-z]\w*:\S*|[a-z]?\d{4,}", re.IGNORECASE)
_GAPS = re.compile(r"[\W_]+")


class Found(NamedTuple):
    candidates: list[Candidate]
    fault: str = ""


class Completer:
    def __init__(self, index: Index) -> None:
        self._names, self._ids = index.names, index.ids
        self._spaced = list(map(_spaced, index.names.texts))

    def complete(self, typed: str) -> dict[str, str]:
        """The ids of concepts with a name in which each typed word starts a word, and that name.

        A whole name comes first. Then come the concepts with the most names that start as typed.
        """
        start, names = _spaced(typed), self._names
        found = list(enumerate(self._spaced)) if len(start) > 2 else []
        for word in sorted({f" {word}" for word in start.split()}, key=len, reverse=True):
            found = [pair for pair in found if word in pair[1]]
        found.sort(key=lambda pair: (not pair[1].startswith(start), len(pair[1])))

        best: dict[int, int] = {}  # each concept's closest name
        weights = Counter[int]()
        for row, name in found:
            best.setdefault(concept := names.concepts.item(row), row)
            if name.startswith(start):
                preferred = names.kinds.item(row) == NameKind.PREFERRED
                weights[concept] += _PREFERRED if preferred else 1
        first = sorted(best, key=lambda c: (self._spaced[best[c]] != start, -weights[c]))[:SHOWN]
        return {self._ids[concept]: names.texts[best[concept]] for concept in first}


_completers: WeakKeyDictionary[Index, Completer] = WeakKeyDictionary()


def nearest(linker: Linker, mention: str) -> Found:
    """What a mention could be linked to, or else what it denies."""
    link = linker.link(mention, top_k=SHOWN)
    return Found(list(link.candidates) or [part.candidate for part in link.excluded])


def find(linker: Linker, typed: str) -> Found:
    index, link = linker.index, linker.link(typed, top_k=SHOWN)
    answer = [part.candidate for part in link.parts]
    if holders := index.vocabulary.holders(typed):
        one = len(holders) == 1  # the id as typed may then pick one of the concept's several codes
        return Found(_shown(linker, {typed if one else c.id: c.name for c in holders[:SHOWN]}))
    if link.reason == "unknown id" or _ID.fullmatch(typed):
        return Found(answer) if answer and ":" in typed else Found([], "No such id")
    if index not in _completers:
        _completers[index] = Completer(index)
    completions = _shown(linker, _completers[index].complete(typed))
    named = [c for c in link.candidates if _spaced(c.matched) == _spaced(typed)]
    others = link.candidates if not completions else answer if link.confidence >= _SURE else []
    distinct: dict[str, Candidate] = {}
    for candidate in (*named, *completions, *others):
        distinct.setdefault(candidate.id, candidate)
    if not completions and not answer:
        return Found(list(distinct.values()), "No name matches" + bool(distinct) * "; the nearest:")
    return Found(list(distinct.values())[:SHOWN])


def _shown(linker: Linker, names: dict[str, str]) -> list[Candidate]:
    """Concepts by id, each as the answer that choosing it would give, and with a matching name."""
    links = linker.with_corrections({id_: id_ for id_ in names}).link_many(names)
    return [replace(link.candidates[0], matched=names[link.text]) for link in links]


def _spaced(text: str) -> str:
    """In lower case, with one space before each word."""
    return " " + _GAPS.sub(" ", text.casefold()).strip()
