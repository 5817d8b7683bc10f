"""What a vocabulary and a corpus say that keys mean, before it is put in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from nosolink.arrays import Bools, Ints
from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.text import normalize


class Source(IntEnum):
    """Where a name comes from. Rows that say the same thing merge into the lowest.

    A correction keeps a row of its own, so that replacing it takes nothing else away.
    """

    CORRECTION = 0
    PREFERRED = 1
    SYNONYM = 2
    MENTION = 3


class Name(NamedTuple):
    """One meaning of a key. `concept` is a position in the vocabulary.

    `uses` counts the articles of a corpus that mean it so. The `joint` rows of a key are one
    answer of several concepts, and the text of each is its part of the mention.
    """

    key: str
    text: str
    concept: int
    source: int
    uses: int = 0
    joint: bool = False


@dataclass(frozen=True)
class Rows:
    """`Name`s as columns."""

    keys: list[str]
    texts: list[str]
    concepts: Ints
    sources: Ints
    uses: Ints
    joint: Bools

    @staticmethod
    def of(names: Sequence[Name]) -> Rows:
        keys, texts, *numbers = ([name[i] for name in names] for i in range(len(Name._fields)))
        columns: list[Any] = [
            keys,
            texts,
            *map(np.array, numbers, ("i4", "i1", "i4", "?"), strict=False),
        ]
        return Rows(*columns)

    def __iter__(self) -> Iterator[Name]:
        columns = (self.concepts, self.sources, self.uses, self.joint)
        return map(
            Name, self.keys, self.texts, *(column.tolist() for column in columns), strict=False
        )

    def __add__(self, other: Self) -> Self:
        keys, texts, *arrays = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(keys[0] + keys[1], texts[0] + texts[1], *map(np.concatenate, arrays))

    def take(self, rows: Ints) -> Self:
        keys, texts, *arrays = vars(self).values()
        listed = rows.tolist()
        strings = [keys[row] for row in listed], [texts[row] for row in listed]
        return type(self)(*strings, *(array[rows] for array in arrays))


def vocabulary_rows(vocabulary: Vocabulary) -> Rows:
    names = [concept.names for concept in vocabulary]
    texts = list(chain.from_iterable(names))
    concepts = np.arange(len(names), dtype=np.int32).repeat(list(map(len, names)))
    sources = np.where(np.diff(concepts, prepend=-1), Source.PREFERRED, Source.SYNONYM)
    unused = np.zeros(len(texts), np.int32)
    keys = list(map(normalize, texts))
    return Rows(keys, texts, concepts, sources.astype(np.int8), unused, unused.astype(bool))


def corpus_rows(vocabulary: Vocabulary, documents: Iterable[Document]) -> Rows:
    """The mentions whose concepts are all in the vocabulary, and the parts of composites."""
    answers: dict[str, dict[tuple[int, ...], set[int]]] = defaultdict(dict)
    texts: dict[tuple[str, tuple[int, ...]], dict[int, str]] = {}
    for article, document in enumerate(documents):
        for text, meaning in _meanings(vocabulary, document):
            key, answer = normalize(text), tuple(sorted(meaning))
            answers[key].setdefault(answer, set()).add(article)
            texts.setdefault((key, answer), meaning)
    names = []
    for key, articles in sorted(answers.items()):
        ranked = sorted(articles, key=lambda answer: (-len(articles[answer]), answer))
        joint = [answer for answer in ranked if len(answer) > 1]
        for answer in [answer for answer in ranked if len(answer) == 1] + joint[:1]:
            for concept, text in texts[key, answer].items():
                uses = len(articles[answer])
                names.append(Name(key, text, concept, Source.MENTION, uses, len(answer) > 1))
    return Rows.of(names)


def _meanings(vocabulary: Vocabulary, document: Document) -> Iterator[tuple[str, dict[int, str]]]:
    """Each mention and part with its short forms written out, and its words by concept."""
    expand = Abbreviations(document.text).expand
    for text, ids, pieces in dict.fromkeys((m.text, m.ids, m.parts) for m in document.mentions):
        concepts = [vocabulary.positions[c.id] for c in map(vocabulary.get, ids) if c]
        if concepts and len(concepts) == len(ids):
            whole, parts = expand(text), list(map(expand, pieces))
            yield whole, dict(zip(concepts, parts or [whole] * len(concepts), strict=True))
            yield from ((part, {at: part}) for part, at in zip(parts, concepts, strict=False))
