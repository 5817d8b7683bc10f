"""Seeing from a few letters that some patterns cannot fit a text, which is true of most texts.

That takes a fraction of the time of trying the patterns.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from nosolink.data.text import FUNCTION_WORDS

_LITERAL = r"(?:[a-z'/]|\\\((?:-\\\))?)+(?![?*])"
_TOKEN = re.compile(rf"\(\?(?::|<?[=!])|\)(?:[?*]|\{{0,\d\}})?|({_LITERAL})|\\.\??|\[[^]]*\]|.\??")
_COMMON = (*FUNCTION_WORDS, "that", "have", "has", "had", "been", "is", "was", "time")
_RARE = ("(", "no", "not", "n't", "nor", "never", "none", "neither", "without", "failed", "fails")
_WORTH = dict.fromkeys(_COMMON, 0.5) | dict.fromkeys(_RARE, 99.0)
_SHORT = 3  # letters. A clue as short as "no" counts only in a word that is little longer.


def clues(patterns: Iterable[str]) -> re.Pattern[str]:
    """Finds letters of which every match holds some, such as "rule" for `(cannot )?rule out`."""
    found = set[str]().union(*(_needed(_TOKEN.finditer(f"{p})")) for p in patterns))
    short = {clue for clue in found if len(clue) <= _SHORT and clue.isalpha()}
    words = _any(f"{clue}[a-z]{{0,{2 * len(clue) - 2}}}" for clue in short)
    longer = _any(map(re.escape, found - short))
    return re.compile(f"{longer}|(?<![a-z])y?[cdp]?(?:{words})(?![a-z])")  # as in "pT2", "dMMR"


def _any(patterns: Iterable[str]) -> str:
    """Grouped by first character, so that only one group is tried at each place."""
    groups = groupby(sorted(patterns), key=lambda pattern: pattern[: 1 + pattern.startswith("\\")])
    joined = (f"{first}(?:{'|'.join(p[len(first) :] for p in some)})" for first, some in groups)
    return "|".join(joined) or "(?!)"


def _needed(tokens: Iterator[re.Match[str]]) -> set[str]:
    """For each alternative up to the closing bracket, the most telling part that it needs."""
    found: set[str] = set()
    best = {""}
    for token in tokens:
        if token[1]:
            best = max(best, {token[1].replace("\\", "")}, key=_worth)
        elif token[0].startswith("(?"):
            inner = _needed(tokens)
            best = max(best, inner if token[0] == "(?:" else best, key=_worth)
        elif token[0][0] in "|)":
            found, best = found | best, {""}
            if token[0][0] == ")":
                return found if token[0] == ")" else {""}
    return found


def _worth(clues: set[str]) -> float:
    """That of the commonest. Longer clues are rarer, by and large."""
    return min(_WORTH.get(clue, len(clue)) for clue in clues)
