"""Facts about names and concepts that ranking needs, worked out once when an index is built."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.data.concepts import Vocabulary
from nosolink.data.text import FUNCTION_WORDS
from nosolink.encoder.features import Lists, word_lists
from nosolink.indexer.names import Names
from nosolink.indexer.rows import Source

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
        words, content = word_lists(map(content_words, names.keys))
        firsts = names.first_rows()
        first = np.zeros(len(names.keys), bool)
        first[firsts] = True
        frequency = np.bincount(content.values[first.repeat(np.diff(content.starts))])
        rarity = 1 - np.log(frequency) / np.log(len(firsts) + 20)

        positions = vocabulary.positions
        parents = Lists.of(
            [[positions[id_] for id_ in c.parents if id_ in positions] for c in vocabulary]
        )
        name_counts = np.bincount(names.concepts, minlength=size)
        preferred = np.zeros(size, np.int32)
        own = np.flatnonzero(names.sources == Source.PREFERRED)
        preferred[names.concepts] = names.vectors
        preferred[names.concepts[own]] = names.vectors[own]
        postings = _postings(names, name_counts)
        return cls(
            words=words,
            word_weights=rarity.astype(np.float32),
            vector_words=content.padded(WORDS)[firsts],
            postings=postings,
            posting_starts=names.vectors[postings].searchsorted(np.arange(len(firsts) + 1)),
            initials=_initials(words, content),
            preferred=preferred,
            parents=parents.padded(PARENTS),
            kinds=np.array([_kind(concept.id) for concept in vocabulary], np.int8),
            name_counts=name_counts,
            child_counts=np.bincount(parents.values, minlength=size),
            use_counts=np.bincount(names.concepts, names.uses, size).astype(np.int64),
        )


def content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in FUNCTION_WORDS]


def pack_letters(strings: list[str]) -> Ints:
    """The first eight bytes of each string as one number, which an array can look up."""
    return np.array([string.encode() for string in strings], "S8").view("<i8")


def _initials(words: list[str], keys: Lists) -> Ints:
    """What `pack_letters` makes of each key's initials, with numbers whole. One word has none."""
    pieces = [word if word.isdigit() else word[0] for word in words]
    codes = np.append(pack_letters(pieces), 0)
    bits = np.array([8 * len(piece.encode()) for piece in pieces] + [0])
    columns = keys.padded(8).T
    packed, filled = np.zeros((2, columns.shape[1]), np.int64)
    for column in columns:
        packed |= codes[column] << filled  # numpy shifts anything past 63 bits to zero
        filled += bits[column]
    return np.where(columns[1] >= 0, packed, 0)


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
