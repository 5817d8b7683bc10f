"""The dictionary of Nguyen et al.: their baseline, and the first stage of their system."""

import re
from dataclasses import dataclass
from functools import lru_cache

from nltk.stem.snowball import EnglishStemmer

from nosolink.eval.systems.base import LabelledText, ReferenceSystem, ScoredNames
from nosolink.eval.systems.exact import Exact

_WORD = re.compile(r"[^\W_]+")
_stem = lru_cache(maxsize=2**16)(EnglishStemmer().stem)


class Dictionary(Exact):
    """Matches lower-case Snowball stems, without punctuation or spaces, and gives one meaning."""

    @dataclass(frozen=True)
    class Options(ReferenceSystem.Options):
        mentions: bool = True

    def key(self, text: str) -> str:
        return "".join(map(_stem, _WORD.findall(text.lower())))

    def choose(self, matches: list[LabelledText]) -> ScoredNames:
        return [(name, 1.0) for name in matches]
