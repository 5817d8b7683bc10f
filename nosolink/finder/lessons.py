"""Annotated articles as sentences to learn from, varied anew for every epoch."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools
from nosolink.data.documents import Document
from nosolink.data.text import is_short_form
from nosolink.finder.tags import BEGIN, INSIDE, LAST, ONLY, OUTSIDE, TAGS
from nosolink.finder.tokens import Tokens

UNSURE = "Unsure"  # the type of an annotation whose words may or may not be part of a disease

_SWAPPED = 0.2
_LISTS = 0.05  # for each sentence
_SEPARATORS = ["\n", "\n", "\n", "\n- ", "\n* ", "\n\u2022 ", "\n1) ", ", ", ", ", "; ", " / "]
_HEADS = ["", "", "", " syndrome", " disease", " disorder"]


class Piece(NamedTuple):
    """Some of a sentence. A `disease` of None is unsure, and an `invented` one joins the names."""

    text: str
    disease: bool | None = False
    invented: bool = False


type Lesson = list[Piece]


def lessons(documents: Sequence[Document], tokens: Tokens) -> list[Lesson]:
    """A lesson for each sentence. Of annotations that overlap, the first and longest counts."""
    spans = sorted(
        (origin + a.start, -origin - a.end, not a.is_disease)
        for origin, document in zip(tokens.origins.tolist(), documents, strict=False)
        for a in document.annotations
        if a.is_disease or a.type == UNSURE
    )
    found, text, done = [], tokens.text, 0
    for start, end in tokens.sentence_places():
        lesson, done = [], max(done, start)
        for first, minus_last, unsure in spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]:
            if done <= first < -minus_last:
                marked = Piece(text[first:-minus_last], None if unsure else True)
                lesson += [Piece(text[done:first]), marked]
                done = -minus_last
        found.append([*lesson, Piece(text[done:end])])
    return found


class Varier:
    """Teaches contexts rather than names, and the layouts of notes and forms.

    `names` are diseases to swap in, and `others` things that stand in lists beside them.
    """

    def __init__(self, taught: Sequence[Lesson], names: Sequence[str], others: Sequence[str]) -> None:
        pieces = [piece for lesson in taught for piece in lesson]
        self._mentions = [piece.text for piece in pieces if piece.disease]
        plain = " ".join(piece.text for piece in pieces if piece.disease is False)
        self._words = sorted(set(re.findall(r"\b[a-z]{4,}\b", plain))) or ["plain"]
        self._names = [name for name in names if "," not in name] or self._mentions
        self._others = others or self._words

    def vary(self, taught: Sequence[Lesson], rng: Random) -> list[Lesson]:
        """The lessons in their order, and then some lists."""
        varied = [[self._swap(p, rng) if p.disease else p for p in lesson] for lesson in taught]
        varied += [self._list(rng) for _ in range(round(_LISTS * len(taught)))]
        return [_restyled(lesson, rng) for lesson in varied]

    def _swap(self, piece: Piece, rng: Random) -> Piece:
        if rng.random() > _SWAPPED or is_short_form(piece.text):
            return piece
        return self._disease(rng)

    def _disease(self, rng: Random) -> Piece:
        if (draw := rng.random()) < 0.12:
            return Piece(self._invent(rng), True, True)
        if draw < 0.3:
            return Piece(rng.choice(self._mentions), True)
        name = rng.choice(self._names)
        return Piece(name if is_short_form(name) or rng.random() < 0.2 else name.lower(), True)

    def _invent(self, rng: Random) -> str:
        """A name that only its being in the vocabulary gives away."""
        if rng.random() < 0.1:
            return "".join(rng.choices(ascii_uppercase, k=rng.randint(4, 5)))
        words = rng.choices(self._words, k=rng.choice([1, 1, 2, 2, 3]))
        if len(words) == 1 or rng.random() < 0.4:
            words[0] = words[0][:3] + rng.choice(self._words)[::-1][:3] + rng.choice(self._words)[-3:]
        name = " ".join(words) + rng.choice(_HEADS)
        return name.capitalize() if rng.random() < 0.4 else name

    def _list(self, rng: Random) -> Lesson:
        separator, capitals = rng.choice(_SEPARATORS), rng.random() < 0.5
        lesson = []
        for _ in range(rng.choice([1, 1, 2, 3, 4, 6])):
            if (draw := rng.random()) < 0.3:
                item = Piece(rng.choice(self._others))
            else:
                item = self._disease(rng) if draw < 0.6 else Piece(rng.choice(self._mentions), True)
            text = item.text[:1].upper() + item.text[1:] if capitals else item.text
            lesson += [Piece(separator), item._replace(text=text)]
        return lesson if "\n" in separator else lesson[1:]


def _restyled(lesson: Lesson, rng: Random) -> Lesson:
    """Now and then in capitals, in lower case or with its lines wrapped."""
    if (draw := rng.random()) < 0.06:
        case = rng.choice([str.upper, str.upper, str.lower, _headline])
        return [piece._replace(text=case(piece.text)) for piece in lesson]
    if draw < 0.14:
        return [piece._replace(text=_wrapped(piece.text, rng)) for piece in lesson]
    return lesson


def _headline(text: str) -> str:
    return re.sub(r"\b[a-z]{4,}", lambda word: word[0].capitalize(), text)


def _wrapped(text: str, rng: Random) -> str:
    return re.sub(" ", lambda _: "\n" if rng.random() < 0.12 else " ", text)


def allowed_tags(taught: Sequence[Lesson], tokens: Tokens) -> Bools:
    """The tags that are right for each token. A disease may reach into unsure words beside it."""
    kinds, owners = np.zeros(len(tokens), np.int8), np.zeros(len(tokens), int)
    places = []
    for start, lesson in zip(tokens.origins.tolist(), taught, strict=False):
        for piece in lesson:
            if piece.disease is not False:
                places.append((start, start + len(piece.text), 1 if piece.disease else 2))
            start += len(piece.text)
    starts, ends, marked = np.array(places, int).reshape(-1, 3).T
    bounds = zip(tokens.ends.searchsorted(starts, "right"), tokens.starts.searchsorted(ends), strict=True)
    for number, (first, end) in enumerate(bounds, 1):
        kinds[first:end], owners[first:end] = marked[number - 1], number
    disease, unsure = kinds == 1, kinds == 2
    joined = np.concatenate([[False], owners[1:] == owners[:-1], [False]])
    loose = np.concatenate([[False], unsure[1:] | unsure[:-1], [False]])
    joined[tokens.sentences] = loose[tokens.sentences] = False
    may_join, may_part = joined | loose, ~joined
    allowed = np.empty((len(tokens), TAGS), bool)
    allowed[:, ONLY] = may_part[:-1] & may_part[1:]
    allowed[:, BEGIN] = may_part[:-1] & may_join[1:]
    allowed[:, LAST] = may_join[:-1] & may_part[1:]
    allowed[:, INSIDE] = may_join[:-1] & may_join[1:]
    allowed[~disease] = False
    allowed[:, OUTSIDE] = ~disease
    allowed[unsure] = True
    return allowed
