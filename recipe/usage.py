"""How people write, learned without labels from abstracts and from trials' conditions."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Vocabulary
from nosolink.data.text import FUNCTION_WORDS, is_short_form, normalize

_LONGEST_NAME = 6  # words
_PRODUCTIVE = 5  # different names that a frame must have been seen around
_PLAIN_WORD = re.compile(r"(?<![\w-])[a-z]{4,}(?![\w-])")
_MEDICAL = re.compile(r"(ic|[so]is|itis|ia|oma|pathy|ism|al|ive|ous|osed)s?$")
_SHORT_FORM = re.compile(r"(?<=\()[a-z][a-z\d-]{1,6}(?=\))")


@dataclass(frozen=True)
class Usage:
    """`names` counts the abstracts and trials that use each disease name, by key.

    `words` are ordinary ones, and `definitions` pairs short forms with their long forms. `frames`
    are what conditions put around a name, such as "recurrent {}", with how many names each has had.
    """

    names: Counter[str]
    words: list[str]
    definitions: list[tuple[str, str]]
    frames: dict[str, int]

    @classmethod
    def of(
        cls, diseases: Vocabulary, abstracts: Sequence[str], conditions: Mapping[str, int]
    ) -> Self:
        texts = (name for concept in diseases for name in concept.names + concept.narrower)
        keys = {normalize(name) for name in texts if not is_short_form(name)}
        names = Counter[str]()
        for text, count in (*((abstract, 1) for abstract in abstracts), *conditions.items()):
            words = normalize(text).split()
            names.update({" ".join(words[a:b]): count for a, b in _longest_names(words, keys)})
        seen = Counter(word for text in abstracts for word in set(_PLAIN_WORD.findall(text)))
        plain = sorted(word for word, n in seen.items() if n > 2 and not _MEDICAL.search(word))
        typed = (_SHORT_FORM.sub(lambda short: short[0].upper(), text) for text in conditions)
        pairs = {
            pair for text in (*abstracts, *typed) for pair in Abbreviations(text).long_forms.items()
        }
        definitions = sorted(pair for pair in pairs if is_short_form(pair[0]))
        return cls(names, plain, definitions, _frames(conditions, keys))


def _longest_names(words: list[str], keys: Container[str]) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + _LONGEST_NAME), start, -1)
        if end := next((end for end in ends if " ".join(words[start:end]) in keys), 0):
            yield start, end
        start = max(end, start + 1)


def _frames(conditions: Mapping[str, int], keys: Container[str]) -> dict[str, int]:
    """Those whose name is their head: not "{} surgery", which is no disease."""
    seen = defaultdict(set)
    for text in conditions:
        tokens = re.findall(r"[\w']+|[^\w\s]", text)
        words = [normalize(token) or token for token in tokens]
        names = list(_longest_names(words, keys))
        if len(names) == 1 and normalize(text) not in keys and not {*"{}"} & {*tokens}:
            [(start, end)] = names
            if end == len(words) or words[end] in {*FUNCTION_WORDS, *",;(", "after", "due"}:
                frame = " ".join([*tokens[:start], "{}", *tokens[end:]])
                seen[re.sub(r" ([,;)/-])|(?<=[(/-]) ", r"\1", frame)].add(tuple(words[start:end]))
    return {frame: len(names) for frame, names in seen.items() if len(names) >= _PRODUCTIVE}
