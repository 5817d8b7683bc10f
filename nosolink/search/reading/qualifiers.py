"""Setting aside the words that say more of a disease than any name does: "stage IV", "relapsed"."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from nosolink.data.text import FUNCTION_WORDS, normalize
from nosolink.data.word_tables import word_table
from nosolink.search.reading.glossary import Glossary
from nosolink.search.reading.names import NameSet, key_of
from nosolink.search.reading.tables import Patterns, Phrase
from nosolink.search.results import Reason

_ONE_NUMBER = r"(\d+|[iv]+)( ?[a-e]\d?([-/][b-e]\b)?)?"
_NUMBER = rf"[<>≤≥=]* ?{_ONE_NUMBER}(( ?[-–/+,] ?| (to|or|and) ){_ONE_NUMBER}\b)*"
_ALTERNATIVE = re.compile(r"[ -]*(?:/|and/or|or|to|and)[ -]*", re.IGNORECASE)
_MARKS, _JOINING = r"[\s,;:/&+=.\-\u2013\u2014]", "and|or|with|of|in|on|to|for|the|due"
_LOOSE = rf"{_MARKS}|\b(?:{_JOINING})\b"
_LOOSE_START = re.compile(rf"(?:{_LOOSE}|[)\]]|an? (?=\w{{4}}))*", re.IGNORECASE)
_LOOSE_END = re.compile(
    rf"(?:{_MARKS}|[(\[]|\b(?:{_JOINING[::-1]})\b)*", re.IGNORECASE
)  # backwards
_EMPTY = re.compile(rf"[(\[](?:{_LOOSE})*+[)\]]", re.IGNORECASE)
_CAUSES = frozenset(["induced", "related", "associated"])
_ONLY_OF_DISEASES = ("stage", "severity", "course", "biomarker")
_NEXT_WORD = re.compile(r"[ -]\w+(?= \w)")
_COURSES = ("acute", "chronic")  # the modifiers that most often make another disease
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
    return Patterns("qualifiers", {"#": f"({_NUMBER})", "@": f"({biomarkers()})"}, idle="modifier")


def biomarkers() -> str:
    return "|".join(pattern for [pattern] in word_table("biomarkers"))


def modifiers(words: list[str]) -> list[int]:
    """The places of a key's words that qualify it and yet stay in, for the ranker to weigh.

    Those are the table's modifiers, and a cause: the first two of "statin associated myalgia".
    """
    listed = _modifiers()
    if listed.isdisjoint(words) and _CAUSES.isdisjoint(words):
        return []
    links = (i for i, word in enumerate(words[:-1]) if word in _CAUSES)
    cause = max((i + 1 for i in links if words[i + 1] not in FUNCTION_WORDS), default=0)
    return [i for i, word in enumerate(words) if i < cause or word in listed]


@cache
def _modifiers() -> frozenset[str]:
    rows = (row for row in word_table("qualifiers") if row[0] == "modifier")
    return frozenset(normalize(word) for _, words in rows for word in words.split("|"))


@lru_cache(maxsize=256)  # each part of reading asks about the same text
def qualifiers(text: str) -> Sequence[Phrase]:
    """Alternatives are one, since "mild to severe" supports neither word alone."""
    found: list[Phrase] = []
    for phrase in patterns().find(text):
        if found and _ALTERNATIVE.fullmatch(text, found[-1].end, phrase.start):
            last = found.pop()
            labels = last.labels if _is_modifier(phrase) else phrase.labels
            phrase = Phrase(last.start, phrase.end, labels)
        found.append(phrase)
    return found


class Cores:
    def __init__(self, names: NameSet, glossary: Glossary) -> None:
        self._names, self._glossary = names, glossary
        self.core = lru_cache(256)(self._core)  # a list asks about each piece more than once

    def _core(self, text: str) -> Core:
        """The name that keeps most of the qualifiers, or else the text without them."""
        for aside in _choices(text):
            if core := self._as_name(text, aside):
                return core
        loose = [p for p in removable(text) if not self._names.holds(text, p.start, p.end)]
        core = _without(text, loose)
        if not key_of(core.text):
            return Core(text.strip(), refusal="not a disease")
        if not (bare := self._bare(core.text)):
            return core
        if bare.refusal == "placeholder":  # "healthy adult volunteers"
            return Core(text.strip(), refusal="placeholder")
        if bare.named and not self._names.has(_without(core.text, qualifiers(core.text)).text):
            # Search knows the meaning of a lay term, and not the term: "pediatric solid tumor".
            kept = [word for word in bare.qualifiers if word in _COURSES]
            others = tuple(word for word in bare.qualifiers if word not in _COURSES)
            return Core(" ".join([*kept, bare.text]), core.qualifiers + others, broader=True)
        return core

    def is_name(self, text: str) -> bool:
        """Whether the text is known for a disease, with any of its qualifiers."""
        if (core := self.core(text)).named or core.refusal:
            return core.named
        return bool((bare := self._bare(core.text)) and bare.named)

    def _bare(self, text: str) -> Core | None:
        """The name that is left without the modifiers too."""
        has_any = not _modifiers().isdisjoint(key_of(text).split())
        return self._as_name(text, qualifiers(text)) if has_any else None

    def _as_name(self, text: str, aside: Sequence[Phrase]) -> Core | None:
        core = _without(text, aside)
        # Beside a word such as "metastatic", "all" is the leukemia, and "colon" may be a cancer.
        of_disease = any(phrase.labels[0] in _ONLY_OF_DISEASES for phrase in aside)
        if entry := self._glossary.entry(core.text, any_case=of_disease):
            if not entry.meaning:  # all the words are searched for, at least at a threshold of 0
                is_site = of_disease and entry.refusal == "not a disease"
                return Core(text.strip(), refusal=None if is_site else entry.refusal)
            # A meaning may have qualifiers of its own, as that of "mCRC" has.
            meanings = (_without(entry.meaning, aside) for aside in _choices(entry.meaning))
            meant = next((m for m in meanings if self._names.has(m.text)), Core(entry.meaning))
            said, broader = meant.qualifiers + core.qualifiers, meant.broader or entry.broader
            return Core(meant.text, said, broader or core.broader, True, entry.refusal)
        # An eponym alone stands for its disease: "Crohn's".
        endings = ("", " disease", " syndrome") if core.text.lower().endswith("'s") else ("",)
        name = next(filter(self._names.has, (core.text + ending for ending in endings)), None)
        return core._replace(text=name, named=True) if name else None


def _choices(text: str) -> Iterator[Sequence[Phrase]]:
    """What to set aside: nothing, then all the qualifiers but one, then all of them."""
    yield []
    found = removable(text)
    all_but_one = ([other for other in found if other != kept] for kept in found[:_MOST_TRIED])
    yield from filter(None, [*all_but_one, found])
    # "Non-" may reach a word further, as in "non-ST elevation myocardial infarction".
    for i, (start, end, labels) in enumerate(found[:_MOST_TRIED]):
        word = _NEXT_WORD.match(text, end) if labels == ("contrast",) else None
        if word and all(other.start > word.end() for other in found[i + 1 :]):
            yield [*found[:i], Phrase(start, word.end(), labels), *found[i + 1 :]]


@lru_cache(maxsize=256)
def removable(text: str) -> Sequence[Phrase]:
    """The qualifiers that are no modifiers."""
    found = qualifiers(text) if patterns().may_fit(text) else ()
    return [phrase for phrase in found if not _is_modifier(phrase)]


def _is_modifier(phrase: Phrase) -> bool:
    return phrase.labels == ("modifier",)


def _without(text: str, aside: Sequence[Phrase]) -> Core:
    """The words and marks that only joined a qualifier to the rest go with it."""
    if not aside:
        return Core(trimmed(text))
    edges = [(0, 0), *(phrase[:2] for phrase in aside), (len(text), len(text))]
    pieces = [text[start:end] for (_, start), (end, _) in pairwise(edges)]
    pieces[1:-1] = [" " if not trimmed(p) and "(" not in p else p for p in pieces[1:-1]]
    said = tuple(text[start:end].strip(" ,():").lower() for start, end, _ in aside)
    broader = any(phrase.labels != ("filler",) for phrase in aside)
    return Core(trimmed(_EMPTY.sub(" ", " ".join(pieces))), said, broader)


@lru_cache(maxsize=256)
def trimmed(text: str) -> str:
    """Without the punctuation and joining words that are left at its ends."""
    text = " ".join(text.split())
    start, end = _LOOSE_START.match(text), _LOOSE_END.match(text[::-1])
    assert start and end, "both match the empty string"
    return text[start.end() : len(text) - end.end()]
