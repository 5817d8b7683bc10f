"""A token's place in a span, and the likeliest spans that tags' probabilities allow."""

import numpy as np

from nosolink.arrays import Floats, Ints

TAGS = 5
OUTSIDE, ONLY, BEGIN, LAST, INSIDE = range(TAGS)
_CLOSED, _OPEN = [OUTSIDE, ONLY, LAST], [BEGIN, INSIDE]
_SURELY_OUTSIDE = np.log(0.995)

# What it costs for the column's tag to be followed by the row's.
_STEPS = np.full((TAGS, TAGS), -np.inf, np.float32)
_STEPS[np.ix_([OUTSIDE, ONLY, BEGIN], _CLOSED)] = _STEPS[np.ix_([LAST, INSIDE], _OPEN)] = 0


def decode(scores: Floats, sentences: Ints) -> tuple[Ints, Ints]:
    """The first and last tokens of the best spans, by Viterbi over log probabilities.

    Most tokens are surely outside, so only the runs between those are searched, all at once.
    """
    [doubtful] = (scores[:, OUTSIDE] < _SURELY_OUTSIDE).nonzero()
    [runs] = ((np.diff(doubtful, prepend=-2) > 1) | np.isin(doubtful, sentences)).nonzero()
    sizes = np.diff(runs, append=len(doubtful))
    best, previous = scores[doubtful], np.zeros((len(doubtful), TAGS), np.int8)
    best[runs] += _STEPS[:, OUTSIDE]
    steps = [runs[sizes > step] + step for step in range(1, sizes.max(initial=0))]
    for rows in steps:
        paths = best[rows - 1, None] + _STEPS
        previous[rows] = paths.argmax(axis=2)
        best[rows] += paths.max(axis=2)
    tags = (best + _STEPS[OUTSIDE]).argmax(axis=1)  # right for the end of each run
    for rows in reversed(steps):
        tags[rows - 1] = previous[rows, tags[rows]]
    only = tags == ONLY
    return doubtful[only | (tags == BEGIN)], doubtful[only | (tags == LAST)]
