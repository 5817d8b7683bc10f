"""Seeing in one pass which of many patterns may be in a text. For most texts, none is."""

import re
from collections.abc import Sequence

_LOOK_AROUND = re.compile(r"\(\?<?[=!](?:\\.|\[[^]]*\]|[^()]|\((?:\\.|[^()]|\([^()]*\))*\))*\)")


class Sieve:
    """RE2 has no look-around, so the patterns lose theirs, and a few pass that do not fit."""

    def __init__(self, patterns: Sequence[str]) -> None:
        import re2

        self._all, self._set = range(len(patterns)), re2.Set.SearchSet()
        for pattern in patterns:
            self._set.Add(_LOOK_AROUND.sub("", pattern))
        self._set.Compile()

    def passing(self, text: str) -> Sequence[int]:
        """The places of the patterns that may be in the text, in no order."""
        if not text.isascii():  # RE2 takes no other letter for part of a word
            return self._all
        return self._set.Match(text.encode()) or ()


def whole_words(*patterns: str) -> str:
    """Any of the patterns, where it cuts no word in two."""
    return rf"(?:^|\W|\b)(?:{'|'.join(patterns)})(?:$|\W|\b)"
