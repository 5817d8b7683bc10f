"""Varying the lessons anew for every epoch."""

import re
from collections.abc import Sequence
from random import Random
from string import ascii_uppercase

from nosolink.data.text import is_short_form
from nosolink.data.word_tables import word_table
from nosolink.finder.lessons import Lesson, Piece
from nosolink.finder.names import glossary_names

_SWAPPED = 0.2
_LISTS = 0.05  # for each sentence
_SEPARATORS = ["\n", "\n", "\n", "\n- ", "\n* ", "\n\u2022 ", "\n1) ", ", ", ", ", "; ", " / "]
_HEADS = ["", "", "", " syndrome", " disease", " disorder"]
_GLOSSARY_WEIGHT = 5  # its names are the ones that people use, unlike most of a vocabulary's
_LEADS = [
    *("PMH: ", "PMHx:\n", "Past medical history: ", "HPI: ", "CC: ", "Chief complaint: ", "ROS: "),
    *("Dx: ", "DDx: ", "Diagnoses:\n", "Assessment: ", "A/P: ", "IMPRESSION: ", "Problem list:\n"),
    *("FH: ", "FHx: ", "Family history: ", "Exclusion criteria:\n", "Inclusion Criteria: "),
    *("Hx of ", "h/o ", "Pt c/o ", "r/o ", "Denies ", "No ", "Negative for ", "Mother has "),
    *("Allergies: NKDA\nPMH: ", "Healthy man with ", "67 yo F w/ ", "Possible ", "Pt has "),
]


class Varier:
    """Teaches contexts rather than names, and the layouts of notes and forms.

    `names` are diseases to swap in, and `others` things that stand in lists beside them.
    """

    def __init__(
        self, taught: Sequence[Lesson], names: Sequence[str], others: Sequence[str]
    ) -> None:
        pieces = [piece for lesson in taught for piece in lesson]
        self._mentions = [piece.text for piece in pieces if piece.disease]
        plain = " ".join(piece.text for piece in pieces if piece.disease is False)
        self._words = sorted(set(re.findall(r"\b[a-z]{4,}\b", plain))) or ["plain"]
        self._names = [name for name in names if "," not in name]
        self._names += _GLOSSARY_WEIGHT * list(glossary_names())
        self._others = [*others, *(text for text, _ in word_table("not_diseases"))]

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
        if (draw := rng.random()) < 0.15:
            return Piece(self._invent(rng), True, True)
        if draw < 0.33:
            return Piece(rng.choice(self._mentions), True)
        name = rng.choice(self._names)
        return Piece(name if is_short_form(name) or rng.random() < 0.2 else name.lower(), True)

    def _invent(self, rng: Random) -> str:
        """A name that only its being in the vocabulary gives away."""
        if rng.random() < 0.1:
            return "".join(rng.choices(ascii_uppercase, k=rng.randint(4, 5)))
        words = rng.choices(self._words, k=rng.choice([1, 1, 2, 2, 3]))
        if len(words) == 1 or rng.random() < 0.4:
            words[0] = (
                words[0][:3] + rng.choice(self._words)[::-1][:3] + rng.choice(self._words)[-3:]
            )
        name = " ".join(words) + rng.choice(_HEADS)
        return name.capitalize() if rng.random() < 0.4 else name

    def _list(self, rng: Random) -> Lesson:
        separator, case = (
            rng.choice(_SEPARATORS),
            rng.choice([str, str, _opening, _opening, str.lower]),
        )
        lesson = []
        for _ in range(rng.choice([1, 1, 2, 3, 4, 6])):
            if (draw := rng.random()) < 0.3:
                item = Piece(rng.choice(self._others))
            else:
                item = self._disease(rng) if draw < 0.6 else Piece(rng.choice(self._mentions), True)
            lesson += [Piece(separator), item._replace(text=case(item.text))]
        if "\n" not in separator or rng.random() < 0.3:
            del lesson[0]
        return [Piece(rng.choice(_LEADS)), *lesson] if rng.random() < 0.6 else lesson


def _restyled(lesson: Lesson, rng: Random) -> Lesson:
    """Now and then in capitals, in lower case or with its lines wrapped."""
    if (draw := rng.random()) < 0.06:
        case = rng.choice([str.upper, str.upper, str.lower, _headline])
        return [piece._replace(text=case(piece.text)) for piece in lesson]
    if draw < 0.14:
        return [piece._replace(text=_wrapped(piece.text, rng)) for piece in lesson]
    return lesson


def _opening(text: str) -> str:
    return text[:1].upper() + text[1:]


def _headline(text: str) -> str:
    return re.sub(r"\b[a-z]{4,}", lambda word: word[0].capitalize(), text)


def _wrapped(text: str, rng: Random) -> str:
    return re.sub(" ", lambda _: "\n" if rng.random() < 0.12 else " ", text)
