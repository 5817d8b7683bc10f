"""What the tagger is not free to decide."""

import numpy as np

from nosolink.arrays import Bools, Floats
from nosolink.finder.names import Matches
from nosolink.finder.tags import BEGIN, ONLY, OUTSIDE, TAGS
from nosolink.finder.tokens import Gap, Tokens

_RULED_OUT = -50  # a log probability
# What a text says of a disease is no part of its name.
_CUES = frozenset(["no", "not", "nor", "without", "deny", "denied", "out", "hx"])
_CONTRACTIONS = ("n't", "n\u2019t", "N'T", "N\u2019T")


def constrain(scores: Floats, tokens: Tokens, matches: Matches, unmet: Bools) -> None:
    """Rule out tags, in place. `unmet` marks the words that the tagger has not learned."""
    # It has no grounds to overrule a vocabulary on such a word.
    counts = np.append([0], unmet[tokens.ids].cumsum())
    trusted = matches.only(~matches.short & (counts[matches.lasts + 1] > counts[matches.firsts]))
    scores[trusted.cover(len(tokens)), OUTSIDE] = _RULED_OUT

    kinds = [
        (not key, key in _CUES and not word[1:].isupper(), word.endswith(_CONTRACTIONS))
        for word, key in zip(tokens.words, tokens.keys, strict=True)
    ]
    punctuation, cues, contractions = np.array(kinds)[tokens.ids].T
    scores[np.ix_(punctuation | cues, [ONLY, BEGIN])] = _RULED_OUT
    # Articles have no contractions, so it would take "doesn't" for a strange name.
    bullets = punctuation & (tokens.gaps == Gap.LINE)
    scores[contractions | bullets] = np.where(np.arange(TAGS) == OUTSIDE, 0, _RULED_OUT)
