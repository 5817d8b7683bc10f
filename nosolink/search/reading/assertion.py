"""Which stretches of a text are asserted, doubted, denied, or said of a relative.

Cues and punctuation are *marks*, which cut the text into *gaps*. Each cue reaches over some gaps
on one side of it, and a gap takes the strongest assertion that reaches it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple, cast

from nosolink.search.reading.tables import Patterns, Phrase
from nosolink.search.results import Assertion

_STRENGTH: list[Assertion] = ["present", "uncertain", "family", "negated"]
SENTENCE_END = r"(?:(?<=\w{3})|(?<=[A-Z]{2})|(?<=[\d)]))(?<!\bspp)\.(?=\s)"  # not "E. coli"
_PUNCTUATION = re.compile(
    rf"(?P<comma>,|\bwith\b)|(?P<open>[(\[])|(?P<close>[)\]])|(?P<colon>[:=]|\s[-\u2013\u2014]+\s)"
    rf"|(?P<semicolon>[;|\n])|(?P<end>{SENTENCE_END})"
)
_WORD = re.compile(r"[^\W_]|[\ue000-\uf8ff]")  # those stand in for ids
_OR, _AND = re.compile(r"\bn?or\b", re.IGNORECASE), re.compile(r"\b(and|or)\b", re.IGNORECASE)
_NON = re.compile(r"\bnon[- ]+(?=\w)", re.IGNORECASE)
_NON_WORD = re.compile(r"[\w']+")
_PHRASE = re.compile(r"(?:(?! (?:and|or|with)\b)[\w' -]){1,80}")
_NO_NAME_ALONE = re.compile(r"(disease|disorder|syndrome|infection)s?", re.IGNORECASE)
_LONGEST_DENIED = 5  # words after "non-"


class Scope(NamedTuple):
    start: int
    end: int
    assertion: Assertion


class _Mark(NamedTuple):
    """`kind` is where a cue stands, as the table of cues has it, or the kind of punctuation."""

    start: int
    end: int
    kind: str
    assertion: Assertion = "present"


type IsName = Callable[[str], bool]
type IsHeld = Callable[[int, int, str], bool]


@cache
def cues() -> Patterns:
    return Patterns("cues", idle="none")


def scopes(text: str, is_name: IsName, is_held: IsHeld) -> list[Scope]:
    """The stretches between the cues, in order, each with its assertion.

    `is_held` says whether a cue, with the word "before" or "after" it, is part of something else,
    as "without" is of "migraine without aura".
    """
    if not cues().may_fit(text) and not _NON.search(text):
        return [Scope(0, len(text), "present")]
    found = [_cue(phrase) for phrase in cues().find(text)]
    marks = [m for m in found if m.kind != "none" and not is_held(m.start, m.end, _side(m))]
    taken = {place for mark in found for place in range(mark.start, mark.end)}
    marks += [
        _Mark(*mark.span(), mark.lastgroup or "")
        for mark in _PUNCTUATION.finditer(text)
        if mark.start() not in taken
    ]
    clause = _Clauses(text, sorted(marks))
    if idle := {mark for i, mark in enumerate(clause.marks) if clause.is_idle(i, is_name)}:
        clause = _Clauses(text, sorted(set(marks) - idle))
    parts = (p for scope in clause.scopes() for p in _cut_at_non(text, scope, is_name, is_held))
    return [part for part in parts if _WORD.search(text, part.start, part.end)]


def strongest(*assertions: Assertion) -> Assertion:
    return max(assertions, key=_STRENGTH.index)


def _cue(phrase: Phrase) -> _Mark:
    assertion, kind = phrase.labels
    return _Mark(phrase.start, phrase.end, kind, cast(Assertion, assertion))


def _side(cue: _Mark) -> str:
    return "before after" if cue.kind in ("after", "weak", "stop") else "after"


class _Clauses:
    """Gap `i` lies before mark `i`, and gap `i + 1` after it."""

    def __init__(self, text: str, marks: list[_Mark]) -> None:
        self.text, self.marks = text, marks
        starts, ends = [0, *(m.end for m in marks)], [*(m.start for m in marks), len(text)]
        self.spans = list(zip(starts, ends, strict=True))
        self.gaps = [text[start:end] for start, end in self.spans]
        self.filled = [bool(_WORD.search(gap)) for gap in self.gaps]

    def is_idle(self, i: int, is_name: IsName) -> bool:
        """Whether a weak cue, with words after it, has no name beside it to deny."""
        if not self.marks[i].kind.startswith("weak") or not self.filled[i + 1]:
            return False
        return not is_name(self.gaps[i if self._step(i) < 0 else i + 1])

    def scopes(self) -> Iterator[Scope]:
        labels: list[Assertion] = ["present"] * len(self.gaps)
        for i, mark in enumerate(self.marks):
            for gap in self._reach(i) if mark.assertion != "present" else ():
                labels[gap] = strongest(labels[gap], mark.assertion)
        start = 0
        for i, (_, end) in enumerate(self.spans):
            last = i == len(self.marks)
            if last or labels[i + 1] != labels[i] or not self._is_punctuation(i):
                yield Scope(start, end, labels[i])
                start = end if last else self.marks[i].end

    def _is_punctuation(self, i: int) -> bool:
        return self.marks[i].kind in _PUNCTUATION.groupindex

    def _step(self, i: int) -> int:
        """1 if a cue reaches forwards, and -1 if backwards."""
        before, after = self.filled[i], self.filled[i + 1]
        following = self.marks[i + 1] if i + 1 < len(self.marks) else None
        if self.marks[i].kind in ("after", "weak") and before:
            return -1
        if after or not any(self.filled[: i + 1]):
            return 1
        # "Mother: asthma" and "mother with asthma" go on. "Asthma: no" and "asthma (mother)" end.
        goes_on = following and (
            following.kind == "colon"
            or not self._is_punctuation(i + 1)
            or self.text[following.start] == "w"
        )
        return 1 if goes_on and any(self.filled[i + 1 :]) else -1

    def _reach(self, i: int) -> Iterator[int]:
        """Until it has met a word, a cue reaches past anything: "pneumonia (ruled out)"."""
        step = self._step(i)
        gap, met, depth = i + (step > 0), False, 0
        inward, outward = ("open", "close")[::step]
        while True:
            yield gap
            met = met or self.filled[gap]
            j = gap - (step < 0)
            if not 0 <= j < len(self.marks):
                return
            kind = self.marks[j].kind
            if depth or kind == inward:
                depth += (kind == inward) - (kind == outward)
            elif met and not self._passes(i, j, step):
                return
            gap += step

    def _passes(self, i: int, j: int, step: int) -> bool:
        """Whether cue `i` goes on past mark `j`, to a further item of its list."""
        cue, kind, beyond = self.marks[i], self.marks[j].kind, j + step
        is_heading = step > 0 and self.marks[i + 1].kind == "colon" and not self.filled[i + 1]
        if kind != "comma" and not (kind == "semicolon" and is_heading):
            return False
        if 0 <= beyond < len(self.marks) and self._starts_anew(beyond, j + (step > 0), step):
            return False
        if step < 0:
            return bool(_AND.search(self.gaps[i])) and self.text[self.marks[j].start] == ","
        opens = not self.filled[i] and (i == 0 or self.marks[i - 1].kind != "comma")
        if is_heading or cue.kind == "list" or (opens and cue.assertion != "uncertain"):
            return True
        return self._list_closes(j)

    def _starts_anew(self, mark: int, gap: int, step: int) -> bool:
        """Whether the next item has a cue or a heading of its own."""
        kind = self.marks[mark].kind
        if self._is_punctuation(mark):
            return kind == "colon"
        return not self.filled[gap] or (kind != "stop" and self._step(mark) != step)

    def _list_closes(self, comma: int) -> bool:
        """Whether the items after a comma end as in "fever, cough or chills"."""
        for j in range(comma, len(self.marks)):
            if self.marks[j].kind != "comma":
                break
            if _OR.search(self.gaps[j + 1]):
                return True
        return False


def _cut_at_non(text: str, scope: Scope, is_name: IsName, is_held: IsHeld) -> Iterator[Scope]:
    start, end, assertion = scope
    for non in _NON.finditer(text, start, end):
        phrase = _PHRASE.match(text, non.end(), end)
        if not phrase or non.start() < start or is_held(non.start(), non.start() + 3, "after"):
            continue
        if size := _denied(phrase[0], is_name):
            yield Scope(start, non.start(), assertion)
            yield Scope(non.end(), start := non.end() + size, "negated")
    yield Scope(start, end, assertion)


def _denied(phrase: str, is_name: IsName) -> int:
    """How many characters "non-" denies: the longest name that leaves any later name whole.

    That is one word of "diabetic neuropathy", two of "heart failure", none of "viral hepatitis".
    """
    size = 0
    for word in islice(_NON_WORD.finditer(phrase), _LONGEST_DENIED):
        denied, rest = phrase[: word.end()], phrase[word.end() :].strip(" -")
        size = word.end() if is_name(denied) else size
        if is_name(rest) and not _NO_NAME_ALONE.fullmatch(rest):
            break
    return size
