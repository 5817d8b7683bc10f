"""The name-to-concept table: what each key may mean, and which keys need no search."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np

from nosolink.arrays import Bools, Ints
from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.text import is_short_form, normalize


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
class Names:
    """Names as columns. Rows of one vector lie together, and within them rows of one key.

    A key's rows are ordered best first. `settled` marks the rows that are their key's answer
    whatever the context; `short` marks abbreviations.
    """

    keys: list[str]
    texts: list[str]
    concepts: Ints
    sources: Ints
    uses: Ints
    joint: Bools
    vectors: Ints
    short: Bools
    settled: Bools

    @classmethod
    def of(cls, names: Iterable[Name], canonical: Callable[[str], str]) -> Self:
        by_form: dict[str, list[Name]] = defaultdict(list)
        for name in names:
            if name.key:
                by_form[canonical(name.key)].append(name)
        rows, key = [], attrgetter("key")
        for vector, form in enumerate(sorted(by_form)):
            for _, alike in groupby(sorted(by_form[form], key=key), key):
                meanings = list(alike)
                if len(meanings) == 1:  # nearly all of them
                    short = _is_short(meanings[0])
                    rows.append((*meanings[0], vector, short, not short))
                    continue
                meanings = _merge(meanings)
                answers = _count_settled(meanings)
                for rank, name in enumerate(meanings):
                    rows.append((*name, vector, _is_short(name), rank < answers))
        key_column, texts, *numbers = zip(*rows, strict=True)
        types = (np.int32, np.int8, np.int32, bool, np.int32, bool, bool)
        return cls(list(key_column), list(texts), *map(np.array, numbers, types))

    def __iter__(self) -> Iterator[Name]:
        columns = (self.concepts, self.sources, self.uses, self.joint)
        return map(Name, self.keys, self.texts, *(column.tolist() for column in columns))

    def take(self, rows: Ints) -> Self:
        keys, texts, *arrays = vars(self).values()
        listed = rows.tolist()
        strings = [keys[row] for row in listed], [texts[row] for row in listed]
        return type(self)(*strings, *(array[rows] for array in arrays))

    def extended(self, names: list[Name], canonical: Callable[[str], str]) -> Self:
        """With more names, whose corrections replace earlier ones. New vectors come last."""
        forms = [canonical(name.key) for name in names if name.key]
        if not forms:
            return self
        vectors = {canonical(key): vector for vector, key in enumerate(self.vector_keys())}
        touched = np.isin(
            self.vectors, [vectors.setdefault(f, len(vectors)) for f in sorted(forms)]
        )
        corrected = {name.key for name in names if name.source == Source.CORRECTION}
        kept = [
            name
            for name in self.take(np.flatnonzero(touched))
            if name.source != Source.CORRECTION or name.key not in corrected
        ]
        redone = self.of(kept + names, canonical)
        numbers = np.array([vectors[canonical(key)] for key in redone.vector_keys()], np.int32)
        redone = replace(redone, vectors=numbers[redone.vectors])
        columns: list[Any] = [
            old + new if isinstance(old, list) else np.concatenate([old, new])
            for old, new in zip(vars(self).values(), vars(redone).values(), strict=True)
        ]
        both = type(self)(*columns)
        rows = np.flatnonzero(np.concatenate([~touched, np.ones(len(redone.keys), bool)]))
        return both.take(rows[both.vectors[rows].argsort(kind="stable")])

    def corrections(self) -> dict[str, list[int]]:
        """The concepts of each corrected key."""
        found = defaultdict(list)
        for name in self.take(np.flatnonzero(self.sources == Source.CORRECTION)):
            found[name.key].append(name.concept)
        return dict(found)

    def shared_keys(self) -> set[str]:
        """The keys that have more than one concept."""
        rows = np.flatnonzero((np.diff(self.vectors) == 0) & (np.diff(self.concepts) != 0))
        return {self.keys[row] for row in rows.tolist() if self.keys[row] == self.keys[row + 1]}

    def first_rows(self) -> list[int]:
        """The first row of each vector, in order."""
        return list(np.flatnonzero(np.diff(self.vectors, prepend=-1)).tolist())

    def vector_keys(self) -> list[str]:
        """One key for each vector, in order."""
        return [self.keys[row] for row in self.first_rows()]


def vocabulary_names(vocabulary: Vocabulary) -> Iterator[Name]:
    """Each concept's distinct keys, as the first of its names to have them."""
    preferred, synonym = int(Source.PREFERRED), int(Source.SYNONYM)
    for position, concept in enumerate(vocabulary):
        met = set[str]()
        for text in concept.names:
            if (key := normalize(text)) not in met:
                yield Name(key, text, position, synonym if met else preferred)
                met.add(key)


def corpus_names(vocabulary: Vocabulary, documents: Iterable[Document]) -> Iterator[Name]:
    """The mentions whose concepts are all in the vocabulary, and the parts of composites."""
    positions = {concept.id: position for position, concept in enumerate(vocabulary)}
    answers: dict[str, dict[tuple[int, ...], set[int]]] = defaultdict(dict)
    texts: dict[tuple[str, tuple[int, ...]], dict[int, str]] = {}
    for article, document in enumerate(documents):
        expand = Abbreviations(document.text).expand
        for mention in document.mentions:
            concepts = [positions[c.id] for c in map(vocabulary.get, mention.ids) if c]
            if not concepts or len(concepts) < len(mention.ids):
                continue
            whole, parts = expand(mention.text), list(map(expand, mention.parts))
            meanings = [(whole, dict(zip(concepts, parts or [whole] * len(concepts), strict=True)))]
            meanings += [(part, {at: part}) for part, at in zip(parts, concepts, strict=False)]
            for text, meaning in meanings:
                key, answer = normalize(text), tuple(sorted(meaning))
                answers[key].setdefault(answer, set()).add(article)
                texts.setdefault((key, answer), meaning)
    for key, articles in answers.items():
        ranked = sorted(articles, key=lambda answer: (-len(articles[answer]), answer))
        joint = [answer for answer in ranked if len(answer) > 1]
        for answer in [answer for answer in ranked if len(answer) == 1] + joint[:1]:
            for concept, text in texts[key, answer].items():
                uses = len(articles[answer])
                yield Name(key, text, concept, Source.MENTION, uses, len(answer) > 1)


def _merge(names: list[Name]) -> list[Name]:
    """One row a meaning: corrections first, then by use in the corpus, then by source."""
    merged: dict[tuple[int, bool, bool], Name] = {}
    for name in sorted(names, key=lambda name: name.source):
        meaning = (name.concept, name.joint, name.source == Source.CORRECTION)
        first = merged.setdefault(meaning, name)
        if first is not name and name.uses:
            merged[meaning] = first._replace(uses=first.uses + name.uses)
    return sorted(
        merged.values(),
        key=lambda name: (name.source != Source.CORRECTION, -name.uses, name.joint, name.source),
    )


def _is_short(name: Name) -> bool:
    """Longer capitals are taken for a word in upper case, as OMIM writes its names."""
    if not is_short_form(name.text) or name.source <= Source.PREFERRED:
        return False
    return sum(map(str.isalpha, name.text)) <= 5


def _count_settled(meanings: list[Name]) -> int:
    """How many of a key's rows, from the top, are its answer without a search."""
    best = meanings[0]
    size = sum(name.joint and name.source == best.source for name in meanings) if best.joint else 1
    if best.source == Source.CORRECTION:
        return size
    if not best.joint and _is_short(best):
        return 0
    if len(meanings) == size:
        return size
    rival = meanings[size]
    clear = best.uses > 4 * rival.uses if best.uses else best.source < rival.source
    return size if clear else 0
