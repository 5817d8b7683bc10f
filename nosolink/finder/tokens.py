"""A batch of texts as tokens and sentences, with their exact places."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from nosolink.arrays import Ints
from nosolink.data.text import normalize
from nosolink.encoder.features import numbered, offsets

LONGEST_SENTENCE = 160  # tokens
_LONGEST_WORD = 48  # characters that are read of a word

# A word keeps its combining accents and any soft hyphen or joiner within it. "Doesn't" is one.
_TOKEN = re.compile(
    r"([^\W_]+(?:[\u0300-\u036f]+[^\W_]*|[\u00ad\u200b-\u200d\u2060\ufeff]+[^\W_]+)*"
    r"(?:(?<=[nN])['\u2019][tT]\b)?|['\u2019][sS]\b|\S)"
)
_BETWEEN_TEXTS = "\n\n"
_STOPS = frozenset(".!?")
_SHORTENED = frozenset(["St", "Dr", "Mr", "Mrs", "Ms", "Fig", "vs"])


class Gap(IntEnum):
    """What comes before a token. A line may end within a name, but a paragraph never does."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3

    @classmethod
    def of(cls, spaces: str) -> Gap:
        return cls(min(len(f"{spaces}.".splitlines()), cls.PARAGRAPH) if spaces else cls.NONE)


@dataclass(frozen=True)
class Tokens:
    """A row a token: its position among the distinct `words`, its gap, and its place in `text`.

    `text` is the batch laid end to end, and `origins` says where each of its texts starts.
    """

    text: str
    origins: Ints
    words: list[str]
    ids: Ints
    gaps: Ints
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        text = _BETWEEN_TEXTS.join(texts)
        pieces = _TOKEN.split(text)[:-1]
        edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
        words, ids = numbered(pieces[1::2])
        spaces, kinds = numbered(pieces[::2])
        gaps = np.array([Gap.of(space) for space in spaces], np.int8)[kinds]
        gaps[:1] = Gap.PARAGRAPH
        origins = offsets(len(each) + len(_BETWEEN_TEXTS) for each in texts)
        words = [word[:_LONGEST_WORD] for word in words]
        return cls(text, origins, words, ids, gaps, edges[::2].copy(), edges[1::2].copy())

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def keys(self) -> list[str]:
        """Each distinct word, normalized. That of a punctuation mark is blank."""
        return [normalize(word) if word[0].isalnum() else "" for word in self.words]

    @cached_property
    def sentences(self) -> Ints:
        """The first token of each sentence, and then the number of tokens."""
        traits = [(w in _STOPS, w in _SHORTENED, w[0].islower()) for w in self.words]
        stop, shortened, lower = np.array(traits, bool).reshape(-1, 3)[self.ids].T
        opens = self.gaps == Gap.PARAGRAPH
        stop[1:] &= ~shortened[:-1] | (self.gaps[1:] > Gap.NONE)
        opens[1:] |= stop[:-1] & (self.gaps[1:] > Gap.NONE) & ~lower[1:]
        bounds = np.append(opens.nonzero()[0], len(self))
        long = (np.diff(bounds) > LONGEST_SENTENCE).nonzero()[0].tolist()
        cuts = [cut for i in long for cut in self._cuts(bounds.item(i), bounds.item(i + 1))]
        return np.union1d(bounds, np.array(cuts, int))

    @cached_property
    def paragraphs(self) -> Ints:
        """For each sentence, the number of its paragraph."""
        return (self.gaps[self.sentences[:-1]] == Gap.PARAGRAPH).cumsum() - 1

    def _cuts(self, first: int, end: int) -> Iterator[int]:
        """Shorten an endless sentence where a name is least likely to be cut in two."""
        while end - first > LONGEST_SENTENCE:
            window = np.arange(first + LONGEST_SENTENCE, first + LONGEST_SENTENCE // 2, -1)
            marks = [self.words[i] in ",;:." for i in self.ids[window - 1].tolist()]
            first = window.item((self.gaps[window] + 2 * np.array(marks)).argmax())
            yield first

    def owners(self, rows: Ints) -> Ints:
        """Which text each of these tokens is in."""
        return self.origins.searchsorted(self.starts[rows], "right") - 1

    def sentence_places(self) -> list[tuple[int, int]]:
        """Where each sentence starts and ends in `text`."""
        bounds = pairwise(self.sentences.tolist())
        return [(self.starts.item(first), self.ends.item(end - 1)) for first, end in bounds]
