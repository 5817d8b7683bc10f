"""Tokens, sentences, name matches and decoding, none of which needs a trained model."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nosolink.finder.names import NameMatcher, keyed
from nosolink.finder.tags import BEGIN, INSIDE, LAST, ONLY, TAGS, decode
from nosolink.finder.tokens import LONGEST_SENTENCE, Tokens


def sentences(text):
    return [text[start:end] for start, end in Tokens.of([text]).sentence_places()]


@given(st.lists(st.text(max_size=30), max_size=4))
def test_tokens_are_all_of_the_text_but_its_spaces(texts):
    tokens = Tokens.of(texts)
    read = [""] * len(texts)
    for i, owner in enumerate(tokens.owners(np.arange(len(tokens)))):
        origin = tokens.origins[owner]
        read[owner] += texts[owner][tokens.starts[i] - origin : tokens.ends[i] - origin]
    assert read == ["".join(text.split()) for text in texts]


def test_a_word_keeps_its_accents_and_digits():
    assert Tokens.of(["Sjo\u0308gren’s T2DM"]).words == ["Sjo\u0308gren", "’s", "T2DM"]


def test_sentences_end_at_stops_and_blank_lines():
    text = "St. Louis fever. Then E. coli\r\ngrew\r\n\r\nPlan"
    assert sentences(text) == ["St. Louis fever.", "Then E. coli\r\ngrew", "Plan"]


def test_an_endless_sentence_is_cut_at_its_line_ends():
    parts = sentences("acute kidney injury\n" * 200)
    assert all(part.endswith("injury") and len(part.split()) <= LONGEST_SENTENCE for part in parts)


def test_names_match_across_hyphens_and_spellings_but_not_commas():
    text = "Wilson's disease, breast-tumours. Breast, tumor"
    tokens = Tokens.of([text])
    found = NameMatcher(map(keyed, ["Wilson Disease", "breast tumor"])).match(tokens)
    places = zip(tokens.starts[found.firsts], tokens.ends[found.lasts], strict=True)
    assert [text[start:end] for start, end in places] == ["Wilson's disease", "breast-tumours"]


@pytest.mark.parametrize("seed", range(5))
def test_decoding_finds_the_best_path_of_all(seed):
    scores = np.log(np.random.default_rng(seed).dirichlet(np.ones(TAGS), 5)).astype("f4")

    def is_whole(tags):
        opened = [False, *(tag in (BEGIN, INSIDE) for tag in tags)]
        return opened == [*(tag in (INSIDE, LAST) for tag in tags), False]

    paths = filter(is_whole, product(range(TAGS), repeat=5))
    best = np.array(max(paths, key=lambda tags: scores[np.arange(5), tags].sum()))
    firsts, lasts = decode(scores, np.array([0, 5]))
    assert firsts.tolist() == np.flatnonzero(np.isin(best, [ONLY, BEGIN])).tolist()
    assert lasts.tolist() == np.flatnonzero(np.isin(best, [ONLY, LAST])).tolist()
