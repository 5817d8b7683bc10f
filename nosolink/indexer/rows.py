"""What a vocabulary, a corpus and corrections say that keys mean, before it is put in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from nosolink.arrays import Bools, Ints
from nosolink.data.concepts import Concept, Correction
from nosolink.data.text import normalize
from nosolink.indexer.contents import CorpusMention

type Positions = Mapping[str, int]


class NameKind(IntEnum):
    """Where a name comes from. Rows that say the same thing merge into the lowest.

    A correction keeps a row of its own, so that replacing it takes nothing else away.
    """

    CORRECTION = 0
    PREFERRED = 1
    SYNONYM = 2
    NARROWER = 3
    MENTION = 4


class Meaning(NamedTuple):
    """One meaning of a key. `concept` is a position in the vocabulary.

    `uses` counts the articles of a corpus that mean it so. The `joint` rows of a key are one
    answer of several concepts, and the text of each is its part of the mention.
    """

    key: str
    text: str
    concept: int
    kind: int
    uses: int = 0
    joint: bool = False


@dataclass(frozen=True)
class Meanings:
    """`Meaning`s as columns, a row each."""

    keys: list[str]
    texts: list[str]
    concepts: Ints
    kinds: Ints
    uses: Ints
    joint: Bools

    @staticmethod
    def of(rows: Sequence[Meaning]) -> Meanings:
        columns: Any = ([row[i] for row in rows] for i in range(len(Meaning._fields)))
        keys, texts, *numbers = columns
        arrays: Any = map(np.array, numbers, ("i4", "i1", "i4", "?"), strict=True)
        return Meanings(keys, texts, *arrays)

    def __iter__(self) -> Iterator[Meaning]:
        numbers = (column.tolist() for column in (self.concepts, self.kinds, self.uses, self.joint))
        return map(Meaning, self.keys, self.texts, *numbers, strict=True)

    def __add__(self, other: Self) -> Self:
        keys, texts, *arrays = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(keys[0] + keys[1], texts[0] + texts[1], *map(np.concatenate, arrays))

    def take(self, rows: Ints) -> Self:
        keys, texts, *arrays = vars(self).values()
        listed = rows.tolist()
        strings = [keys[row] for row in listed], [texts[row] for row in listed]
        return type(self)(*strings, *(array[rows] for array in arrays))


def vocabulary_rows(concepts: Sequence[Concept], positions: Positions) -> Meanings:
    names = [concept.names + concept.narrower for concept in concepts]
    texts = list(chain.from_iterable(names))
    places = np.array([positions[concept.id] for concept in concepts], np.int32)
    owners = places.repeat(list(map(len, names)))
    counts = [n for c in concepts for n in (1, len(c.names) - 1, len(c.narrower))]
    in_turn = (NameKind.PREFERRED, NameKind.SYNONYM, NameKind.NARROWER)
    kinds = np.tile(in_turn, len(concepts)).repeat(np.array(counts, int))
    unused = np.zeros(len(texts), np.int32)
    keys = list(map(normalize, texts))
    return Meanings(keys, texts, owners, kinds.astype(np.int8), unused, unused.astype(bool))


def mention_rows(mentions: Iterable[CorpusMention], positions: Positions) -> Meanings:
    """Every single concept that a key is used for, and the commonest of its composites."""
    answers: dict[str, dict[tuple[int, ...], set[int]]] = defaultdict(dict)
    texts: dict[tuple[str, tuple[int, ...]], dict[int, str]] = {}
    for text, ids, parts, numbers in mentions:
        words = dict(zip(map(positions.__getitem__, ids), parts or [text] * len(ids), strict=True))
        key, answer = normalize(text), tuple(sorted(words))
        answers[key].setdefault(answer, set()).update(numbers)
        texts.setdefault((key, answer), words)
    rows = []
    for key, articles in sorted(answers.items()):
        ranked = sorted(articles, key=lambda answer: (-len(articles[answer]), answer))
        joint = [answer for answer in ranked if len(answer) > 1]
        for answer in [answer for answer in ranked if len(answer) == 1] + joint[:1]:
            for concept, text in texts[key, answer].items():
                uses = len(articles[answer])
                rows.append(Meaning(key, text, concept, NameKind.MENTION, uses, len(answer) > 1))
    return Meanings.of(rows)


def correction_rows(corrections: Iterable[Correction], positions: Positions) -> Meanings:
    return Meanings.of([
        Meaning(key, c.mention, positions[id_], NameKind.CORRECTION, 0, len(c.ids) > 1)
        for key, c in by_key(corrections).items()
        for id_ in c.ids
    ])  # fmt: skip


def by_key(corrections: Iterable[Correction]) -> dict[str, Correction]:
    """The last loose correction of each key. Only those are rows of the name table."""
    return {normalize(c.mention): c for c in corrections if c.loose}
