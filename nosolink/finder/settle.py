"""From tags to spans, settled across a document: what names a disease once does so throughout."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.data.abbreviations import Abbreviations
from nosolink.data.text import FUNCTION_WORDS, is_short_form, normalize
from nosolink.finder.names import NameMatcher
from nosolink.finder.tags import OUTSIDE, decode
from nosolink.finder.tokens import Tokens

# After a span, this makes it part of a protein's name, as in "tumor necrosis factor".
PROTEIN = re.compile(r"([\s-]+necrosis)?[\s-]+factor\b", re.IGNORECASE)
_LIKELY = 0.5  # the mean probability from which a string is a span wherever it stands
_LONG_FORM_WEIGHT = 2 / 3  # in the probability of its short form


class Span(NamedTuple):
    """Characters of a text, and the tagger's probability that they are part of a disease."""

    start: int
    end: int
    probability: float


def settle(tokens: Tokens, scores: Floats) -> list[list[Span]]:
    """For each text, its spans in order."""
    texts = [tokens.text[start:end] for start, end in pairwise(tokens.origins.tolist())]
    inside = 1 - np.exp(scores[:, OUTSIDE])
    tagged = _spans(tokens, inside, *decode(scores, tokens.sentences))
    strings = [
        {text[s.start : s.end]: s for s in spans} for text, spans in zip(texts, tagged, strict=True)
    ]
    defined = list(map(_short_forms, texts, strings, strict=True))
    wanted = {short for forms in defined for short, chance in forms.items() if chance}
    matches = NameMatcher((normalize(each), False) for each in wanted.union(*strings)).match(tokens)
    repeats = _spans(tokens, inside, matches.firsts, matches.lasts)
    return list(map(_agreed, texts, tagged, repeats, defined, strict=True))


def _spans(tokens: Tokens, inside: Floats, firsts: Ints, lasts: Ints) -> list[list[Span]]:
    owners = tokens.owners(firsts)
    starts, ends = np.array([tokens.starts[firsts], tokens.ends[lasts]]) - tokens.origins[owners]
    sums = np.add.reduceat(np.pad(inside, (0, 1)), np.column_stack([firsts, lasts + 1]).ravel())[
        ::2
    ]
    means = sums / (lasts + 1 - firsts)
    found = map(Span, starts.tolist(), ends.tolist(), means.tolist(), strict=True)
    spans: list[list[Span]] = [[] for _ in tokens.origins[1:]]
    for owner, span in zip(owners.tolist(), found, strict=True):
        spans[owner].append(span)
    return spans


def _short_forms(text: str, strings: dict[str, Span]) -> dict[str, float]:
    """For each short form that the text defines, the probability that its long form is a disease.

    It is one if its head is: "drug-induced dyskinesia", but not "quality of life in epilepsy".
    """
    if not strings or not (definitions := Abbreviations(text).definitions):
        return {}
    found: dict[str, float] = {}
    for string, span in strings.items():
        words = normalize(string).split()
        for i in range(max(1, len(words) - 1)):  # a span may start earlier than the long form
            found.setdefault(" ".join(words[i:]), span.probability)
    chances: dict[str, float] = {}
    for short, long in definitions:
        words = normalize(long).split()
        head = next((i for i, word in enumerate(words) if word in FUNCTION_WORDS), len(words))
        chance = max(found.get(" ".join(words[i:]), 0) for i in range(head or 1))
        for form in (short, short.removesuffix("s"), f"{short}s"):
            chances.setdefault(form, chance)
    return chances


def _agreed(
    text: str, tagged: list[Span], repeats: list[Span], defined: dict[str, float]
) -> list[Span]:
    """All occurrences of a string, or none. A short form's must be written alike."""
    strings = {span: text[span.start : span.end] for span in (*tagged, *repeats)}
    forms = {
        s: s if s in defined or is_short_form(s) else normalize(s) for s in set(strings.values())
    }
    places: dict[str, list[Span]] = {forms[strings[span]]: [] for span in tagged}
    places |= {short: [] for short, chance in defined.items() if chance}
    repeats = [span for span in repeats if forms[strings[span]] in places]
    for span in _apart(len(text), [*tagged, *sorted(repeats, key=lambda s: s.start - s.end)]):
        if not PROTEIN.match(text, span.end):
            places[forms[strings[span]]].append(span)
    settled = []
    for form, spans in places.items():
        chance = sum(span.probability for span in spans) / max(1, len(spans))
        chance += _LONG_FORM_WEIGHT * (defined.get(form, chance) - chance)
        if chance >= _LIKELY:
            settled += [Span(start, end, chance) for start, end, _ in spans]
    return sorted(settled)


def _apart(length: int, spans: Iterable[Span]) -> Iterator[Span]:
    """Those that overlap no earlier one."""
    taken = bytearray(length)
    for span in spans:
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            yield span
