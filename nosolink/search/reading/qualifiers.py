"""Setting aside the words that say more of a disease than any name does: "stage IV", "relapsed"."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from nosolink.data.text import FUNCTION_WORDS, normalize
from nosolink.search.reading.glossary import Glossary
from nosolink.search.reading.names import NameSet
from nosolink.search.reading.tables import Patterns, Phrase, word_table
from nosolink.search.results import Reason

_ONE_NUMBER = r"(\d+|[iv]+)( ?[a-e]\d?([-/][b-e]\b)?)?"
_NUMBER = rf"[<>\u2264\u2265=]* ?{_ONE_NUMBER}(( ?[-\u2013/+,] ?| (to|or|and) ){_ONE_NUMBER}\b)*"
_ALTERNATIVE = re.compile(r"[ -]*(?:/|and/or|or|to|and)[ -]*", re.IGNORECASE)
_LOOSE = r"[\s,;:/&+=.\-\u2013\u2014]|\b(?:and|or|with|of|in|on|to|for|the|due)\b"
_LOOSE_START = re.compile(rf"(?:{_LOOSE}|[)\]]|an? (?=\w{{4}}))*", re.IGNORECASE)
_LOOSE_END = re.compile(rf"(?:{_LOOSE}|[(\[])*+$", re.IGNORECASE)
_EMPTY = re.compile(rf"[(\[](?:{_LOOSE})*+[)\]]", re.IGNORECASE)
_CAUSES = frozenset(["induced", "related", "associated"])
_ONLY_OF_DISEASES = ("stage", "severity", "course", "biomarker")
_MOST_TRIED = 4  # qualifiers that are each tried as a part of the name


class Core(NamedTuple):
    """What is left of some text to be linked, and the `qualifiers` that were taken from it.

    `broader` is whether those said anything, and `named` whether the rest is known for a disease.
    """

    text: str
    qualifiers: tuple[str, ...] = ()
    broader: bool = False
    named: bool = False
    refusal: Reason | None = None


@cache
def patterns() -> Patterns:
    return Patterns("qualifiers", {"#": f"({_NUMBER})", "@": f"({biomarkers()})"})


def biomarkers() -> str:
    return "|".join(pattern for [pattern] in word_table("biomarkers"))


def modifiers(words: list[str]) -> list[bool]:
    """Which words of a key qualify it and yet stay in, for the ranker to weigh.

    Those are the table's modifiers, and a cause: the first two of "statin associated myalgia".
    """
    listed = _modifiers()
    cause = 0
    if not _CAUSES.isdisjoint(words):
        links = (i for i, word in enumerate(words[:-1]) if word in _CAUSES)
        cause = max((i + 1 for i in links if words[i + 1] not in FUNCTION_WORDS), default=0)
    return [i < cause or word in listed for i, word in enumerate(words)]


@cache
def _modifiers() -> frozenset[str]:
    rows = (row for row in word_table("qualifiers") if row[0] == "modifier")
    return frozenset(normalize(word) for _, words in rows for word in words.split("|"))


def qualifiers(text: str) -> list[Phrase]:
    """Alternatives are one, since "mild to severe" supports neither word alone."""
    found: list[Phrase] = []
    for phrase in patterns().find(text):
        if found and _ALTERNATIVE.fullmatch(text, found[-1].end, phrase.start):
            last = found.pop()
            labels = last.labels if _is_modifier(phrase) else phrase.labels
            phrase = Phrase(last.start, phrase.end, labels)
        found.append(phrase)
    return found


def is_qualified(text: str) -> bool:
    return not all(map(_is_modifier, patterns().find(text)))


class Cores:
    def __init__(self, names: NameSet, glossary: Glossary) -> None:
        self._names, self._glossary = names, glossary

    def core(self, text: str) -> Core:
        """The name that keeps most of the qualifiers, or else the text without them."""
        if whole := self._as_name(text, []):
            return whole
        found = [phrase for phrase in qualifiers(text) if not _is_modifier(phrase)]
        all_but_one = [[other for other in found if other != kept] for kept in found[:_MOST_TRIED]]
        for aside in filter(None, [*all_but_one, found]):
            if core := self._as_name(text, aside):
                return core
        core = _without(text, [p for p in found if not self._names.holds(text, p.start, p.end)])
        if not normalize(core.text):
            return Core(text.strip(), refusal="not a disease")
        bare = self._glossary.entry(_without(core.text, qualifiers(core.text)).text)
        return (
            Core(text.strip(), refusal=bare.refusal)
            if bare and bare.refusal == "placeholder"
            else core
        )

    def is_name(self, text: str) -> bool:
        """Whether the text is known for a disease, with any of its qualifiers."""
        if (core := self.core(text)).named or core.refusal:
            return core.named
        bare = self._as_name(core.text, qualifiers(core.text))
        return bool(bare and bare.named)

    def _as_name(self, text: str, aside: Sequence[Phrase]) -> Core | None:
        core = _without(text, aside)
        # After a word such as "relapsed", "all" can only be the leukemia.
        any_case = any(phrase.labels[0] in _ONLY_OF_DISEASES for phrase in aside)
        if entry := self._glossary.entry(core.text, any_case=any_case):
            if not entry.meaning:  # at a threshold of 0, all the words are searched for
                return Core(text.strip(), refusal=entry.refusal)
            return core._replace(text=entry.meaning, named=True, refusal=entry.refusal)
        return core._replace(named=True) if self._names.has(core.text) else None


def _is_modifier(phrase: Phrase) -> bool:
    return phrase.labels == ("modifier",)


def _without(text: str, aside: Sequence[Phrase]) -> Core:
    """The words and marks that only joined a qualifier to the rest go with it."""
    edges = [(0, 0), *(phrase[:2] for phrase in aside), (len(text), len(text))]
    pieces = [text[start:end] for (_, start), (end, _) in pairwise(edges)]
    pieces[1:-1] = [" " if not trimmed(p) and "(" not in p else p for p in pieces[1:-1]]
    said = tuple(text[start:end].strip(" ,():").lower() for start, end, _ in aside)
    broader = any(phrase.labels != ("filler",) for phrase in aside)
    return Core(trimmed(_EMPTY.sub(" ", " ".join(pieces))), said, broader)


def trimmed(text: str) -> str:
    """Without the punctuation and joining words that are left at its ends."""
    text = " ".join(text.split())
    start, end = _LOOSE_START.match(text), _LOOSE_END.search(text)
    assert start and end, "both match the empty string"
    return text[start.end() : end.start()]
