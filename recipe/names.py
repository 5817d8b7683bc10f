"""Comparing the names that different sources give to a disease."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from nosolink.data.concepts import Concept
from nosolink.data.text import is_short_form, normalize

_SAME = {"disorder": "disease", "tumor": "neoplasm", "of": "", "the": "", "type": ""}
# Words that so many names have that sharing one shows nothing.
_GENERIC = frozenset(
    ["disease", "syndrome", "and", "with", "in", "to", "or", "due", "related", "by"]
)
_NUMBERED = re.compile(r"([A-Z]{5,})-\d+")


@cache
def gist(name: str) -> str:
    """The same for names that differ in spelling, word order or house style. Numbers keep
    their order, which tells "complex II, type 3" from "complex III, type 2".

    >>> gist("Tumours of the Breast") == gist("breast neoplasm")
    True
    """
    words = filter(None, (_SAME.get(word, word) for word in normalize(name).split()))
    return " ".join(sorted(words, key=lambda word: "" if word.isdigit() else word))


def gists(names: Iterable[str]) -> set[str]:
    """Of the names that are spelled out. A short form is too ambiguous to show anything."""
    return {gist(name) for name in names if not is_short_form(name)}


def stems(names: Iterable[str]) -> set[str]:
    """How the telling words of these names begin."""
    words = {word for key in gists(names) for word in key.split()} - _GENERIC
    return {word[:5] for word in words if len(word) > 2}


def lendable(term: Concept) -> list[str]:
    """A term's names, but for lone words unlike its label, which mostly mean something else."""
    own = stems([term.name])
    return [n for n in term.names if " " in n or is_short_form(n) or own & stems([n])]


def holders(concepts: Iterable[Concept]) -> dict[str, list[str]]:
    """The ids of the concepts that have each exact name, by its gist."""
    found = defaultdict(list)
    for concept in concepts:
        for key in gists(concept.names):
            found[key].append(concept.id)
    return dict(found)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """One spelling of each name: the first, unless a later one shows it to be a short form.

    A word that another name's initials spell is one too: "cold", for a chronic lung disease.
    """
    kept: dict[str, str] = {}
    for name in names:
        key = normalize(name)
        if key not in kept or (kept[key].islower() and is_short_form(name)):
            kept[key] = name
    initials = {"".join(word[0] for word in key.split()) for key in kept if key.count(" ") > 1}
    first = next(iter(kept), "")
    return tuple(
        name.upper() if key in initials and key != first and name[1:].islower() else name
        for key, name in kept.items()
        if key
    )


def unnumbered(labels: Mapping[str, str]) -> dict[str, str]:
    """By id, each acronym that is said without its number, as no other number goes with it.

    >>> unnumbered({"a": "COVID-19", "b": "CARASIL-1", "c": "CARASIL-2"})
    {'a': 'COVID'}
    """
    found = {id_: m[1] for id_, label in labels.items() if (m := _NUMBERED.fullmatch(label))}
    acronyms = list(found.values())
    return {id_: acronym for id_, acronym in found.items() if acronyms.count(acronym) == 1}
