"""Seeing from a text's words alone that some patterns cannot fit it, which is true of most texts.

That takes a twentieth of the time of trying the patterns.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

_TOKEN = re.compile(r"\(\?(?::|<?[=!])|\)(?:[?*]|\{0,\d\})?|\\.\??|\[[^]]*\]|[a-z]+(?![?*])|.\??")
_LETTERS = re.compile(r"[a-z]+")
_SHORT = 3  # letters. A clue as short as "no" counts only in a word with at most as many more.


class Clues:
    """Letters of which every match holds some, such as "rule" for `(cannot )?rule out`."""

    def __init__(self, patterns: Iterable[str]) -> None:
        clues = set[str]().union(*(_clues(iter(_TOKEN.findall(f"{p})"))) for p in patterns))
        self._short = {clue for clue in clues if len(clue) <= _SHORT and clue.isalpha()}
        self._long = re.compile("|".join(map(re.escape, clues - self._short)))
        self._is_in = lru_cache(2**16)(self._search)

    def are_in(self, lower: str) -> bool:
        return any(map(self._is_in, lower.split()))

    def _search(self, token: str) -> bool:
        words = (word for word in _LETTERS.findall(token) if len(word) <= 2 * _SHORT)
        in_short = (
            c in w and len(w) <= 2 * len(c) + (len(c) > 1) for w in words for c in self._short
        )
        return bool(self._long.search(token)) or any(in_short)


def _clues(tokens: Iterator[str]) -> set[str]:
    """For each alternative up to the closing bracket, the most telling part that it needs."""
    found: set[str] = set()
    best = {""}
    for token in tokens:
        if token[0] in "|)":
            found, best = found | best, {""}
            if token[0] == ")":
                return found if token == ")" else {""}
        elif token.startswith("(?"):
            inner = _clues(tokens)
            best = max(best, inner if token == "(?:" else best, key=_worth)
        elif token == "\\(" or token.isalpha():
            best = max(best, {token.removeprefix("\\")}, key=_worth)
    return found


def _worth(clues: set[str]) -> float:
    return min(99 if clue == "(" else len(clue) for clue in clues)
