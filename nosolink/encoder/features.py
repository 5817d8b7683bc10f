"""Keys as lists of words, and words as lists of numbered character n-grams."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from nosolink.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BYTE_SPREAD = 74  # the standard deviation of a random byte
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_IN_CACHE = 512  # vectors gathered at a time
_WHOLE_WORD = 1 << 32  # above every n-gram's number


class Lists(NamedTuple):
    """Lists of numbers laid end to end. `starts` has one more entry, for the end of the last."""

    values: Ints
    starts: Ints

    @classmethod
    def of(cls, rows: Sequence[list[int]]) -> Lists:
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), offsets(map(len, rows)))

    def padded(self, width: int) -> Ints:
        """The first `width` values of each list as a row, filled up with -1."""
        places: Ints = self.starts[:-1, None] + np.arange(width, dtype=np.int32)
        places[places >= self.starts[1:, None]] = -1
        return np.concatenate([self.values, [-1]], dtype=np.int32)[places]

    def sums(self, table: Floats | Ints, weights: Floats) -> Floats:
        """For each list, the weighted sum of the table's rows that it names.

        Lists of one length are summed together, each in its own order whatever the others are.
        """
        starts, sizes = self.starts[:-1, None], self.starts[1:] - self.starts[:-1]
        sums = np.empty((len(sizes), 1, table.shape[1]), np.float32)
        for size in set(sizes.tolist()):
            [alike], step = (sizes == size).nonzero(), 1 + _IN_CACHE // (1 + size)
            rows = self.values.take(starts.take(alike, axis=0) + np.arange(size))
            scales = weights.take(rows)[:, None]
            for start in range(0, len(alike), step):
                some = slice(start, start + step)
                vectors = table.take(rows[some], axis=0).astype(np.float32, copy=False)
                sums[alike[some]] = scales[some] @ vectors
        return sums[:, 0]

    def matrix(self, width: int, weights: Floats | None = None) -> csr_array:
        """One row a list, with a weight in the column of each of its values."""
        from scipy.sparse import csr_array  # for training only

        weights = np.ones(len(self.values), np.float32) if weights is None else weights
        columns = self.values.astype(np.int32, copy=False)
        return csr_array((weights, columns, self.starts), (len(self.starts) - 1, width))


def offsets(sizes: Iterable[int]) -> Ints:
    return np.fromiter(accumulate(sizes, initial=0), np.int32)


def numbered(strings: Iterable[str], first: Iterable[str] = ()) -> tuple[list[str], Ints]:
    """The distinct strings in the order that they are met, and each one's position among them.

    The list starts with `first`, which are distinct too.
    """
    numbers = count()
    positions = defaultdict(numbers.__next__, zip(first, numbers, strict=False))
    values = np.fromiter(map(positions.__getitem__, strings), np.int32)
    return list(positions), values


def word_lists(rows: Iterable[list[str]], first: Iterable[str] = ()) -> tuple[list[str], Lists]:
    """The distinct words, and each row's positions among them."""
    words: list[str] = []
    sizes = []
    for row in rows:
        words += row
        sizes.append(len(row))
    distinct, values = numbered(words, first)
    return distinct, Lists(values, offsets(sizes))


def split_words(keys: Iterable[str]) -> tuple[list[str], Lists]:
    """Each key's words in alphabetical order, so that reorderings sum to the very same bits."""
    return word_lists(map(sorted, map(str.split, keys)))


def word_features(words: Sequence[str]) -> Lists:
    """For each word, the 3- and 4-grams of its UTF-8 bytes between "<" and ">", then itself.

    An n-gram's number is its bytes; a whole word's is its CRC-32.
    """
    encoded = list(map(str.encode, words))
    text = b"<%b>" % b"><".join(encoded) if words else b""
    grams = np.empty((len(text), 2), np.int64)
    grams[:, 1] = np.ndarray(len(text), "<u4", text + bytes(3), strides=(1,))
    grams[:, 0] = grams[:, 1] & 0xFFFFFF
    [ends] = (np.frombuffer(text, np.uint8) == ord(">")).nonzero()
    inside = np.ones(grams.shape, bool)
    inside[ends - 1] = inside[ends - 2, 1] = inside[ends, 1] = False
    grams[ends, 0] = digests(encoded) + _WHOLE_WORD
    return Lists(grams[inside], offsets([2 * len(word) for word in encoded]))


def pack_letters(strings: list[str]) -> Ints:
    """The first eight bytes of each string as one number, which an array can look up."""
    return np.array([string.encode() for string in strings], "S8").view("<i8")


def digests(texts: Iterable[bytes]) -> Ints:
    return np.fromiter(map(zlib.crc32, texts), np.int64)


def hashed(features: Ints, bits: int) -> Ints:
    """Spread features' numbers over `2**bits` buckets."""
    return (features.view(np.uint64) * _MIXER >> np.uint64(64 - bits)).view(np.int64)
