"""Annotated articles as sentences to learn from."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools
from nosolink.data.documents import Document
from nosolink.finder.tags import BEGIN, INSIDE, LAST, ONLY, OUTSIDE, TAGS
from nosolink.finder.tokens import Tokens

UNSURE = "Unsure"  # the type of an annotation whose words may or may not be part of a disease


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
        for first, minus_last, unsure in spans[
            bisect_left(spans, (start,)) : bisect_left(spans, (end,))
        ]:
            if done <= first < -minus_last:
                marked = Piece(text[first:-minus_last], None if unsure else True)
                lesson += [Piece(text[done:first]), marked]
                done = -minus_last
        found.append([*lesson, Piece(text[done:end])])
    return found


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
    bounds = zip(
        tokens.ends.searchsorted(starts, "right"), tokens.starts.searchsorted(ends), strict=True
    )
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
