"""Cutting a list into items that can each be read on their own.

Items that share words, as in "breast and ovarian cancer", stay together for the split step.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nosolink.search.reading.assertion import SENTENCE_END
from nosolink.search.reading.qualifiers import Cores, removable

_SURE = re.compile(rf"[;|\n]|{SENTENCE_END}")
_CONJUNCTION = r"\b(?:and/or|and|n?or|versus|vs|as well as|plus)\b|[/+&]"
_POSSIBLE = re.compile(rf"(?:, *)?(?:{_CONJUNCTION})|,", re.IGNORECASE)
_BRACKETS = re.compile(r"[(\[](?:[^()\[\]]|\([^()]*\))*+[)\]]")
_LONGEST_RUN = 4  # items that may be one name: "hand, foot and mouth disease"
_LONG = 24  # words


class _Run(NamedTuple):
    start: int
    end: int
    named: bool


def items(text: str, cores: Cores, *, only_sure: bool) -> Iterator[str]:
    """Semicolons and line ends part any two items. Commas and conjunctions part two names."""
    if not _SURE.search(text) and (only_sure or not _POSSIBLE.search(text)):
        yield text
        return
    sections = _runs(text, _SURE, cores)
    if _is_inverted(text, sections, cores):
        sections = [_Run(0, len(text), False)]
    for start, end, _ in sections:
        section = text[start:end]
        runs = [] if only_sure else _runs(section, _POSSIBLE, cores)
        if sum(run.named for run in runs) > 1 or (runs and section.count(" ") > _LONG):
            yield from (section[run.start : run.end] for run in _joined(section, runs, cores))
        else:
            yield section


def _is_inverted(text: str, runs: list[_Run], cores: Cores) -> bool:
    """Whether two pieces may be one name as an index prints it: "macula; degeneration"."""
    if len(runs) != 2 or text[runs[0].end] != ";":
        return False
    others = (text[start:end] for start, end, named in runs if not named)
    return any(0 < len(o.split()) < 3 and cores.core(o).refusal != "placeholder" for o in others)


def _runs(text: str, separator: re.Pattern[str], cores: Cores) -> list[_Run]:
    """The pieces between separators, with those together that make one name."""
    spans = _pieces(text, separator)
    if len(spans) == 1:
        return [_Run(0, len(text), False)]
    named = [cores.is_name(text[start:end]) for start, end in spans]
    runs, first = [], 0
    while first < len(spans):
        start, whole = spans[first][0], None
        for last in range(min(first + _LONGEST_RUN, len(spans)) - 1, first, -1):
            # Words in another order are one name only across a comma: "retinopathy, diabetic".
            sure = separator is _SURE or text[spans[first][1]] == "/"
            is_list = sure and all(named[first : last + 1])
            if not is_list and cores.is_name(text[start : spans[last][1]]):
                whole = last
                break
        runs.append(_Run(start, spans[whole or first][1], bool(whole) or named[first]))
        first = (whole or first) + 1
    return runs


def _pieces(text: str, separator: re.Pattern[str]) -> list[tuple[int, int]]:
    """No cut falls within brackets or a qualifier, such as "relapsed/refractory"."""
    if not (cuts := [cut.span() for cut in separator.finditer(text)]):
        return [(0, len(text))]
    whole = [found.span() for found in _BRACKETS.finditer(text)]
    whole += [(phrase.start, phrase.end) for phrase in removable(text)]
    within = {place for start, end in whole for place in range(start, end)}
    cuts = [(start, end) for start, end in cuts if start not in within]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return list(zip(starts, ends, strict=True))


def _joined(text: str, runs: list[_Run], cores: Cores) -> list[_Run]:
    """From the right, since a shared word usually comes last."""
    joined = [runs[-1]]
    for left in reversed(runs[:-1]):
        right = joined[-1]
        by_comma = text[left.end : right.start] == ","
        both, either = left.named and right.named, left.named or right.named
        shares = not (by_comma and both) and _share_words(text, left, right, cores)
        is_short = text.count(" ", left.start, right.end) < _LONG // 2
        if is_short and (shares or not (by_comma or both) or not either):
            joined[-1] = _Run(left.start, right.end, False)
        else:
            joined.append(left)
    return joined[::-1]


def _share_words(text: str, left: _Run, right: _Run, cores: Cores) -> bool:
    """Whether one makes a name with the start or the end of the other."""
    before, after = text[left.start : left.end].split(), text[right.start : right.end].split()
    completed = [
        *(before + after[-size:] for size in range(1, min(len(after), 4))),
        *(before[:size] + after for size in range(1, min(len(before), 4))),
    ]
    return any(cores.core(" ".join(words)).named for words in completed)
