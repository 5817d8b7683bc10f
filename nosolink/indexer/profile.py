"""Facts about names and concepts that ranking needs, worked out once when an index is built."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.data.concepts import Vocabulary
from nosolink.data.text import FUNCTION_WORDS
from nosolink.indexer.names import Names, Source

WORDS = 8  # words kept of a name or mention when the two are compared word by word
PARENTS = 3


@dataclass(frozen=True)
class Profile:
    """Arrays by word, by vector, by name and by concept. Lists of positions are padded with -1."""

    words: list[str]
    word_weights: Floats
    vector_words: Ints
    postings: Ints
    posting_starts: Ints
    initials: Ints
    preferred: Ints
    parents: Ints
    kinds: Ints
    name_counts: Ints
    child_counts: Ints
    use_counts: Ints

    @classmethod
    def of(cls, vocabulary: Vocabulary, names: Names) -> Self:
        size = len(vocabulary)
        content = [content_words(key) for key in names.keys]
        firsts = names.first_rows()
        by_vector = [content[row] for row in firsts]
        frequency = Counter(chain.from_iterable(by_vector))
        position = {word: i for i, word in enumerate(frequency)}
        rarity = 1 - np.log(list(frequency.values())) / np.log(len(firsts) + 20)

        positions = {concept.id: i for i, concept in enumerate(vocabulary)}
        parents = [[positions[id_] for id_ in c.parents if id_ in positions] for c in vocabulary]
        name_counts = np.bincount(names.concepts, minlength=size)
        preferred = np.zeros(size, np.int32)
        own = np.flatnonzero(names.sources == Source.PREFERRED)
        preferred[names.concepts] = names.vectors
        preferred[names.concepts[own]] = names.vectors[own]
        postings = _postings(names, name_counts)
        return cls(
            words=list(frequency),
            word_weights=rarity.astype(np.float32),
            vector_words=padded([[position[word] for word in row] for row in by_vector], WORDS),
            postings=postings,
            posting_starts=names.vectors[postings].searchsorted(np.arange(len(firsts) + 1)),
            initials=pack_letters([initials(words) for words in content]),
            preferred=preferred,
            parents=padded(parents, PARENTS),
            kinds=np.array([_kind(concept.id) for concept in vocabulary], np.int8),
            name_counts=name_counts,
            child_counts=np.bincount(np.fromiter(chain(*parents), int), minlength=size),
            use_counts=np.bincount(names.concepts, names.uses, size).astype(np.int64),
        )


def content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in FUNCTION_WORDS]


def initials(words: list[str]) -> str:
    return "".join([word if word.isdigit() else word[0] for word in words]) if words[1:] else ""


def pack_letters(strings: list[str]) -> Ints:
    """The first eight bytes of each string as one number, which an array can look up."""
    return np.array([string.encode() for string in strings], "S8").view("<i8")


def padded(rows: list[list[int]], width: int) -> Ints:
    sizes = np.minimum(np.fromiter(map(len, rows), int, len(rows)), width)
    table = np.full((len(rows), width), -1, np.int32)
    table[np.arange(width) < sizes[:, None]] = [value for row in rows for value in row[:width]]
    return table


def _postings(names: Names, name_counts: Ints) -> Ints:
    """For each vector, one row for each of its concepts, ordered by the evidence for them."""
    evidence = (-name_counts[names.concepts], names.sources, -names.uses, names.joint)
    rows = np.lexsort(
        (names.concepts, *evidence, names.sources != Source.CORRECTION, names.vectors)
    )
    pairs = names.vectors[rows].astype(np.int64) * len(name_counts) + names.concepts[rows]
    return rows[np.sort(np.unique(pairs, return_index=True)[1])]


def _kind(id_: str) -> int:
    """MEDIC's tiers: 1 for a MeSH supplementary record, 2 for OMIM, and 0 for any other id."""
    return 1 if id_.startswith("MESH:C") else 2 if id_.startswith("OMIM:") else 0
