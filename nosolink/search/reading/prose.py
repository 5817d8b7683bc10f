"""What running text says of each disease in it: present, uncertain, negated or a relative's.

A sentence is a row of *marks*: diseases, cues and punctuation. Each cue walks along it, forwards or
backwards, until its clause ends.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple, cast

from nosolink.search.reading.assertion import strongest
from nosolink.search.reading.sections import sentences
from nosolink.search.reading.tables import Patterns
from nosolink.search.results import Assertion

_PUNCTUATION = re.compile(
    # The first line only saves time, as no other thread runs during a search of a long sentence.
    r"(?=[,&/()\[\]:=;|?]|and|or|\s[-\u2013\u2014])"
    r"(?:(?P<comma>,)|(?P<and>\band\b|&)|(?P<or>\bor\b|/)|(?P<open>[(\[])|(?P<close>[)\]])"
    r"|(?P<colon>[:=]|\s[-\u2013\u2014]+\s)|(?P<semicolon>[;|])|(?P<query>\?))",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+(?:['-]\w+)*")
_PLAIN = str.maketrans("\t\n\r\u00a0\u2019", "    '")
_JOINS = ("comma", "and", "or")
_REACH = 6  # words from one mark to the next that a cue gets across
_REACH_BACK = 3
_AHEAD = 12  # marks within which a list must close


class _Mark(NamedTuple):
    """`kind` is "disease", a kind of punctuation, or where a cue stands."""

    start: int
    end: int
    kind: str
    assertion: Assertion = "present"


@cache
def _cues() -> Patterns:
    return Patterns("prose_cues", then="cues", idle="present")


def assertions(text: str, spans: Sequence[tuple[int, int]]) -> list[Assertion]:
    """One for each span. Those are in order, and do not overlap."""
    labels: list[Assertion] = ["present"] * len(spans)
    for start, end, section in sentences(text, spans) if spans else ():
        first, last = bisect_left(spans, (start,)), bisect_left(spans, (end,))
        sentence = text[start:end]
        if first < last and (section != "present" or "?" in sentence or _cues().may_fit(sentence)):
            own = [(a - start, b - start) for a, b in spans[first:last]]
            labels[first:last] = _Sentence(sentence, own).labels(section)
    return labels


def _blotted(text: str, marks: Sequence[_Mark]) -> str:
    """What is left of each starts as a word does, but no pattern reaches across it."""
    pieces, done = [], 0
    for start, end, _, _ in marks:
        pieces += [text[done:start], "x".ljust(end - start, "\0")]
        done = end
    return "".join(pieces) + text[done:]


class _Sentence:
    def __init__(self, text: str, spans: Sequence[tuple[int, int]]) -> None:
        # Cues are sought with the diseases blotted out, so none is in "migraine without aura".
        marks = [_Mark(start, end, "disease") for start, end in spans]
        self.text = _blotted(text.translate(_PLAIN), marks)
        for start, end, (assertion, kind) in _cues().find(self.text):
            marks.append(
                _Mark(start, end, kind.replace("none", "stop"), cast(Assertion, assertion))
            )
        rest = _blotted(self.text, marks[len(spans) :])
        marks += [_Mark(*sign.span(), sign.lastgroup or "") for sign in _PUNCTUATION.finditer(rest)]
        self.marks = [_Mark(0, 0, "edge"), *sorted(marks), _Mark(len(text), len(text), "edge")]
        # The number of words before each mark.
        self.gaps = [
            0,
            *(len(_WORD.findall(rest, a.end, b.start)) for a, b in pairwise(self.marks)),
        ]

    def labels(self, section: Assertion) -> list[Assertion]:
        labels: dict[int, Assertion] = {}
        for i, mark in enumerate(self.marks):
            if mark.kind == "self" or (mark.kind == "stop" and section != "family"):
                section = "present"
            elif mark.kind == "disease":
                labels[i] = strongest(section, "uncertain" if self._is_queried(i) else "present")
        asserted = False  # whether the last disease was, so that there is something to except from
        for i, mark in enumerate(self.marks):
            if mark.kind == "disease":
                asserted = labels[i] != "negated"
            elif mark.assertion != "present" and (asserted or mark.kind != "except"):
                for j in self._reach(i):
                    labels[j] = strongest(labels[j], mark.assertion)
        return list(labels.values())

    def _kind(self, i: int) -> str:
        return self.marks[min(i, len(self.marks) - 1)].kind

    def _is_queried(self, i: int) -> bool:
        """As in "?pneumonia" and "pneumonia?", but not at the end of a whole question."""
        before = self._kind(i - 1) == "query" and not self.gaps[i]
        alone = not self.gaps[i] and self._kind(i - 1) in ("edge", "colon", "comma", "semicolon")
        answered = self.marks[min(i + 2, len(self.marks) - 1)].kind != "edge"
        return before or (alone and self._kind(i + 1) == "query" and not answered)

    def _reach(self, i: int) -> Iterator[int]:
        cue, before, after = self.marks[i], self._kind(i - 1), self._kind(i + 1)
        ends_phrase = not self.gaps[i + 1] and after in ("edge", "close", "comma", "semicolon")
        if ends_phrase and not self.gaps[i] and before in ("colon", "open", "query"):
            return self._backwards(i - 1)  # "fever: no", "asthma (mother)"
        if cue.kind in ("after", "weak") and not self.gaps[i + 1] and after == "colon":
            return self._forwards(i)  # "Ruled out: sepsis"
        if cue.kind.startswith("weak") or cue.kind == "next":
            qualifies = cue.kind == "weak" and self.gaps[i]  # "HER2 negative breast cancer"
            if after == "disease" and not self.gaps[i + 1] and not qualifies:
                return self._forwards(i)
            follows = cue.kind == "weak" and (
                ends_phrase or (before == "disease" and not self.gaps[i])
            )
            return self._backwards(i) if follows else iter(())
        if cue.kind == "after":
            return self._backwards(i)
        return self._family(i) if cue.assertion == "family" else self._forwards(i)

    def _forwards(self, i: int) -> Iterator[int]:
        cue, met, aside, depth = self.marks[i], False, False, 0
        for j in range(i + 1, len(self.marks)):
            mark = self.marks[j]
            depth += (mark.kind == "open") - (mark.kind == "close")
            if self.gaps[j] > _REACH or depth < 0:
                return
            if mark.kind == "disease":
                if not aside:
                    met = True
                    yield j
            elif cue.kind == "next" and mark.kind != "or":
                return
            elif mark.kind in _JOINS:
                if not depth and not self._goes_on(i, j, met):
                    return
                aside = aside and not (mark.kind == "comma" or (met and mark.kind == "or"))
            elif mark.kind == "aside":
                aside = True
            elif not self._is_passed(i, j, met):
                return

    def _is_passed(self, i: int, j: int, met: bool) -> bool:
        """Brackets, the cue's own colon, and the doubt in "no findings suspicious for"."""
        cue, mark = self.marks[i], self.marks[j]
        if mark.kind == "colon":
            return j == i + 1 and self.gaps[j] < 3
        doubt = cue.assertion == "negated" and mark.assertion == "uncertain" and not met
        return mark.kind in ("open", "close") or (doubt and mark.kind != "after")

    def _goes_on(self, i: int, j: int, met: bool) -> bool:
        """Whether what follows a comma or conjunction is a further item for cue `i`."""
        cue, join = self.marks[i], self.marks[j].kind
        is_subject = self._kind(j + 1) == "disease" and self._kind(j + 2) in (
            "verb",
            "after",
            "colon",
        )
        opens = (
            not self.gaps[i] and self._kind(i - 1) not in ("verb", "disease") and cue.kind != "list"
        )
        if is_subject and join != "or" and (not opens or self._kind(j - 1) == "comma"):
            return False  # "has no fever and asthma is stable"
        if join == "or" or cue.kind == "list":
            return True
        if join == "and":
            return met and cue.assertion == "negated"
        if cue.assertion == "negated" and (met or self.text[cue.start : cue.end].lower() == "no"):
            return cue.end - cue.start < 4 or self._closes(j) or self._kind(j + 2) == "comma"
        return self._closes(j)

    def _closes(self, comma: int) -> bool:
        """Whether the items after a comma end as in "fever, cough or chills"."""
        kinds = (mark.kind for mark in self.marks[comma : comma + _AHEAD])
        return next((kind for kind in kinds if kind not in ("comma", "disease")), "") in (
            "or",
            "and",
        )

    def _family(self, i: int) -> Iterator[int]:
        """A relative is the subject of all that follows, until another one or the patient is."""
        met = False
        for j in range(i + 1, len(self.marks)):
            mark = self.marks[j]
            words = self.text[mark.start : mark.end].lower()
            if mark.kind == "disease":
                met = True
                yield j
            elif (
                mark.kind in ("self", "semicolon")
                or mark.assertion == "family"
                or (mark.kind == "colon" and j > i + 1)
                or (mark.kind == "verb" and met and self.marks[i].kind == "list" and i > 1)
                or (words in ("he", "she") and met)
                or (words == "for" and not met)
            ):
                return

    def _backwards(self, i: int) -> Iterator[int]:
        """The disease before a cue, and the earlier ones of its list."""
        found: list[int] = []
        listed = False
        for j in range(i - 1, -1, -1):
            kind = self.marks[j].kind
            if self.gaps[j + 1] > _REACH_BACK:
                break
            if kind == "disease":
                found.append(j)
            elif found and (kind in ("and", "or") or (kind == "comma" and listed)):
                listed = True
            elif kind not in ("open", "close") and (found or kind != "verb"):
                break
        words = self.text[self.marks[j].start : self.marks[j].end].lower()
        if words == "with" and self.marks[i].assertion == "negated" and len(found) == 1:
            return iter(())  # "patients with diabetes were excluded"
        # In "has asthma and sepsis was ruled out", the first belongs to another clause.
        shared = self.marks[i].assertion == "family" or not (
            kind in ("verb", "self") or words == "with"
        )
        return iter(found if shared else found[:1])
