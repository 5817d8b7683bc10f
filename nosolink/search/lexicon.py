"""General knowledge of biomedical words: which exist, and whether a phrase sounds like a disease.

Nearness cannot tell that: "insulin" is close to "insulinoma".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.files import StrPath
from nosolink.encoder.features import Lists, digests, hashed, offsets, word_features
from nosolink.resources import LEXICON

BITS = 20
STEP = 1 / 32  # what one unit of an int8 weight is worth
_ARRAYS = ("others", "weights", "used", "counts")


@dataclass(frozen=True)
class Lexicon:
    """Correctly spelled `words`, and two ways to tell a disease from a drug, gene or species.

    `others` holds the sorted digests of such things' names. `weights` belong to a logistic
    regression on hashed features, for the names that no list has. `used` holds the sorted digests
    of the disease names that abstracts and trials use, and `counts` how often they do.
    """

    words: frozenset[str]
    others: Ints
    weights: Ints
    used: Ints
    counts: Ints

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return cls.load(LEXICON)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        arrays = load_file(path)
        words = frozenset(arrays["words"].tobytes().decode().split())
        return cls(words, *(arrays[name] for name in _ARRAYS))

    def save(self, path: StrPath) -> None:
        words = np.frombuffer(" ".join(sorted(self.words)).encode(), np.uint8)
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        Path(path).write_bytes(save({"words": words, **arrays}))

    def uses(self, forms: Ints) -> Floats:
        """For the digests of some names, log(1 + how often each is used)."""
        places = self.used.searchsorted(forms).clip(max=len(self.used) - 1)
        return np.asarray(np.log1p(self.counts[places] * (self.used[places] == forms)))

    def judge(self, keys: Sequence[str]) -> tuple[Floats, Bools]:
        """The log odds that each key names a disease, and whether it is listed as another thing."""
        wholes, buckets, scales = design(keys)
        odds = np.add.reduceat(self.weights[buckets.values], buckets.starts[:-1], dtype=int)
        listed = self.others.take(self.others.searchsorted(wholes), mode="clip") == wholes
        return odds * scales * STEP, listed


def design(keys: Sequence[str]) -> tuple[Ints, Lists, Floats]:
    """Each key's digest, its buckets, and what their sum is scaled by. No key may be blank.

    Its last word counts again, in buckets of its own, since that is usually the head:
    "tumor necrosis factor" is a factor.
    """
    rows = [f"{key} {key.rpartition(' ')[2].upper()}".split() for key in keys]
    features, starts = word_features(list(chain.from_iterable(rows)))
    words = offsets(map(len, rows))
    sizes = words[1:] - words[:-1]
    wholes = digests(map(str.encode, keys)).astype(np.uint32)
    return wholes, Lists(hashed(features, BITS), starts[words]), sizes**-0.5
