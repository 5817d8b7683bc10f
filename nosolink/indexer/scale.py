"""Puts any encoder's scores on the shipped encoder's scale, which confidence was fitted on.

Both score the same pairs of names (synonyms, siblings and strangers), and their quantiles are
matched. It takes no annotated data.
"""

from functools import cache

import numpy as np

from nosolink.data.concepts import Vocabulary
from nosolink.data.text import normalize
from nosolink.encoder import Encoder, load_encoder
from nosolink.resources import ENCODER

IDENTITY = [[-1.0, 1.0], [-1.0, 1.0]]
_CONCEPTS = 400


def score_scale(encoder: Encoder) -> list[list[float]]:
    """The knots of a piecewise-linear map: the encoder's scores, then the shipped one's."""
    if encoder.folder == ENCODER.resolve():
        return IDENTITY
    return [[*_quantiles(encoder), 1.0], [*_shipped_quantiles(), 1.0]]


@cache
def _shipped_quantiles() -> list[float]:
    return _quantiles(load_encoder())


def _quantiles(encoder: Encoder) -> list[float]:
    names, synonyms, siblings = map(encoder.encode_keys, _probe())
    others = np.stack([synonyms, siblings, np.roll(names, len(names) // 2, axis=0)])
    scores = (names * others).sum(axis=2)
    return [float(score) for score in np.quantile(scores, np.linspace(0.01, 0.95, 16))]


@cache
def _probe() -> list[list[str]]:
    family = [c for c in Vocabulary.builtin() if c.parents and len(c.names) > 3]
    family.sort(key=lambda concept: concept.parents)
    triples = [
        (family[i].name, family[i].names[-1], family[i + 1].name)
        for i in range(0, len(family) - 1, len(family) // _CONCEPTS)
    ]
    return [list(map(normalize, column)) for column in zip(*triples, strict=True)]
