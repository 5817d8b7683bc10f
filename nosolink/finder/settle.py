"""From tags to spans, settled across a document: what names a disease once does so throughout."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.data.abbreviations import Abbreviations
from nosolink.data.text import FUNCTION_WORDS, is_short_form, normalize
from nosolink.finder.names import NameMatcher
from nosolink.finder.tags import decode, probability
from nosolink.finder.tokens import Tokens

SPREADS = 0.3  # the mean probability from which a string is a span wherever it stands
STAYS = 0.3
COVER=0.5
ABBR=True


class Span(NamedTuple):
    """Characters of a text, and the probability that exactly these name a disease."""

    start: int
    end: int
    probability: float


def settle(tokens: Tokens, scores: Floats) -> list[list[Span]]:
    """For each text, its spans in order."""
    texts = [tokens.text[start:end] for start, end in pairwise(tokens.origins.tolist())]
    tagged = _spans(tokens, scores, *decode(scores, tokens.sentences))
    verdicts = list(map(_short_forms, texts, tagged))
    wanted = {text[s.start : s.end] for text, spans in zip(texts, tagged) for s in spans}
    wanted.update(short for defined in verdicts for short, sure in defined.items() if sure)
    matches = NameMatcher((normalize(each), False) for each in wanted).match(tokens)
    repeats = _spans(tokens, scores, matches.firsts, matches.lasts)
    return list(map(_agreed, texts, tagged, repeats, verdicts))


def _spans(tokens: Tokens, scores: Floats, firsts: Ints, lasts: Ints) -> list[list[Span]]:
    owners = tokens.owners(firsts)
    starts, ends = np.array([tokens.starts[firsts], tokens.ends[lasts]]) - tokens.origins[owners]
    spans: list[list[Span]] = [[] for _ in tokens.origins[1:]]
    rows = np.column_stack([owners, starts, ends, firsts, lasts]).tolist()
    for owner, start, end, first, last in rows:
        spans[owner].append(Span(start, end, probability(scores, first, last)))
    return spans


def _short_forms(text: str, spans: list[Span]) -> dict[str, float]:
    """For each short form that the text defines, the probability of its long form's span."""
    if not spans or not ABBR:
        return {}
    endings: dict[str, float] = defaultdict(float)
    for start, end, chance in spans:
        words = normalize(text[start:end]).split()
        endings[" ".join(words)] = max(chance, endings[" ".join(words)])
        for i in range(1,len(words)-1):
            endings[" ".join(words[i:])] = max(chance, endings[" ".join(words[i:])])
    verdicts: dict[str, float] = {}
    for short, long in Abbreviations(text).definitions:
        words = normalize(long).split()
        head = next((i for i, word in enumerate(words) if word in FUNCTION_WORDS), len(words))
        tails = (" ".join(words[i:]) for i in range(head or 1))
        chance = max(endings.get(tail, 0) for tail in tails)
        for form in (short, short.removesuffix("s"), f"{short}s"):
            verdicts.setdefault(form, chance)
    return verdicts


def _agreed(text: str, tagged: list[Span], repeats: list[Span], verdicts: dict[str, float]) -> list[Span]:
    def form(span: Span) -> str:
        words = text[span.start : span.end]
        return words if words in verdicts or is_short_form(words) else normalize(words)

    places: dict[str, list[Span]] = {form(span): [] for span in tagged}
    places |= {short: [] for short, chance in verdicts.items() if chance}
    own=set(tagged)
    for span in _apart(len(text), [*tagged, *sorted((s for s in repeats if form(s) in places), key=lambda s: s.start - s.end)]):
        places[form(span)].append(span)
    settled = []
    for words, spans in places.items():
        if spans:
            chance = fmean(span.probability for span in spans)
            if words in verdicts:
                chance = DEF(chance, verdicts[words])
            if chance >= STAYS:
                settled += [span._replace(probability=chance) for span in spans if chance >= SPREADS or span in own]
    return sorted(settled)

DEF=lambda own,long: (own+2*long)/3

def _apart(length: int, spans: Iterable[Span]) -> Iterator[Span]:
    """Those that overlap no earlier one."""
    taken = bytearray(length)
    for span in spans:
        if not any(taken[span.start : span.end]):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            yield span
