"""What the tagger is not free to decide."""

import numpy as np

from nosolink.arrays import Bools, Floats
from nosolink.finder.names import Matches
from nosolink.finder.tags import BEGIN, ONLY, OUTSIDE, TAGS
from nosolink.finder.tokens import Tokens

_RULED_OUT = -50  # a log probability
_CONTRACTIONS = ("n't", "n\u2019t", "N'T", "N\u2019T")


def constrain(scores: Floats, tokens: Tokens, matches: Matches, unmet: Bools) -> None:
    """Rule out tags, in place. `unmet` marks the words that the tagger has not learned."""
    # It has no grounds to overrule a vocabulary on such a word.
    counts = np.append([0], unmet[tokens.ids].cumsum())
    trusted = matches.only(~matches.short & (counts[matches.lasts + 1] > counts[matches.firsts]))
    scores[trusted.cover(len(tokens)), OUTSIDE] = _RULED_OUT

    punctuation = np.array([not key for key in tokens.keys])[tokens.ids]
    scores[np.ix_(punctuation, [ONLY, BEGIN])] = _RULED_OUT
    # Articles have no contractions, so it would take "doesn't" for a strange name.
    verbs = np.array([word.endswith(_CONTRACTIONS) for word in tokens.words])[tokens.ids]
    scores[verbs] = np.where(np.arange(TAGS) == OUTSIDE, 0, _RULED_OUT)
