"""The tagger in NumPy: residual convolutions over a sentence's words. `tagger` is its twin."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.finder.tags import TAGS
from nosolink.finder.tokens import Tokens

DILATIONS = (1, 2, 2, 1)
MARGIN = max(DILATIONS)  # blank rows around a sentence, which keep the next one out of its reach
_IN_CACHE = 1024  # tokens at a time

type Weights = Mapping[str, Floats]


def spread(sentences: Ints) -> tuple[Ints, Ints, int]:
    """Each token's sentence and its row once they have margins, and the number of rows."""
    owners = np.arange(len(sentences) - 1).repeat(np.diff(sentences))
    rows = np.arange(len(owners)) + MARGIN * (owners + 1)
    return owners, rows, len(owners) + MARGIN * len(sentences)


def embed(weights: Weights, numbers: Floats, traits: Ints) -> Floats:
    """A vector for each distinct word."""
    inputs = np.hstack([numbers, weights["traits"][traits].sum(axis=1)])
    return _linear(weights, "word", np.maximum(_linear(weights, "hidden", inputs), 0))


def score(weights: Weights, words: Floats, tokens: Tokens, marks: Bools, genres: Floats) -> Floats:
    """The log probability of each tag for each token. `genres` has a row for each sentence."""
    ids, sentences = tokens.ids, tokens.sentences
    logits = np.empty((len(ids), TAGS), np.float32)
    blocks = np.diff(sentences[:-1] // _IN_CACHE, prepend=-1, append=-1).nonzero()[0]
    for first, last in pairwise(blocks.tolist()):
        some = slice(sentences[first], sentences[last])
        bounds = sentences[first : last + 1] - sentences[first]
        logits[some] = _logits(weights, words[ids[some]], marks[some], bounds, genres[first:last])
    logits -= logits.max(axis=1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _logits(
    weights: Weights, words: Floats, marks: Bools, sentences: Ints, genres: Floats
) -> Floats:
    owners, rows, size = spread(sentences)
    means = np.add.reduceat(words, sentences[:-1]) / np.diff(sentences).astype("f4")[:, None]
    words += np.tanh(_linear(weights, "topic", np.hstack([means, genres])))[owners]
    words += _linear(weights, "marks", marks.astype(np.float32))
    state = np.zeros((size, words.shape[1]), np.float32)
    state[rows] = words
    blank = np.delete(np.arange(size), rows)
    for layer, reach in enumerate(DILATIONS):
        window = np.hstack([state[: -2 * reach], state[reach:-reach], state[2 * reach :]])
        change = _linear(weights, f"layers.{layer}", window)
        state[reach:-reach] += np.maximum(change, 0, out=change)
        state[blank] = 0
    return _linear(weights, "tags", state)[rows]


def _linear(weights: Weights, name: str, inputs: Floats) -> Floats:
    outputs: Floats = inputs @ weights[f"{name}.weight"].T
    outputs += weights[f"{name}.bias"]
    return outputs
