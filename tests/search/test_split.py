import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosolink.data.text import normalize
from nosolink.search.split import MOST_SPLITS, ways_to_split


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("lung and skin cancers", ["lung cancer", "skin cancer"]),
        ("lung, skin, and/or bone cancer", ["lung cancer", "skin cancer", "bone cancer"]),
        ("influenza A or B", ["influenza a", "influenza b"]),
        ("cancer of the lung and the skin", ["cancer of lung", "cancer of skin"]),
        ("acute liver or kidney failure", ["acute liver failure", "acute kidney failure"]),
        ("fever/rash", ["fever", "rash"]),
        ("fever & rash", ["fever", "rash"]),
        ("hypo- and hyperkalemia", ["hypokalemia", "hyperkalemia"]),
        ("lung and head and neck cancer", ["lung cancer", "head and neck cancer"]),
        ("anemia with fever", ["anemia", "fever"]),
        ("myxedema coma", ["myxedema", "coma"]),
    ],
)
def test_the_split_of_known_names_comes_first(text, parts):
    assert list(ways_to_split(text, normalize(text), set(parts))[0].parts) == parts


def test_without_known_names_the_last_word_is_shared_first():
    text = "ocular and aural toxicity"
    assert ways_to_split(text, text, set())[0].parts == ("ocular toxicity", "aural toxicity")


@pytest.mark.parametrize("text", ["severe asthma", "asthma and", "/", "android disease"])
def test_a_plain_mention_has_no_split(text):
    assert ways_to_split(text, normalize(text), {"asthma"}) == []


PIECES = st.sampled_from(["and", "or", ",", "/", "the", "of", "with", "gout", "a", "hypo-", "&"])


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(PIECES, max_size=40).map(" ".join) | st.text())
def test_any_text_has_few_splits_and_no_blank_part(text):
    found = ways_to_split(text, normalize(text), {"gout"})
    assert len(found) <= MOST_SPLITS
    assert all(len(split.parts) > 1 and all(split.parts) for split in found)
