"""The name table and the profile, which are worked out a column at a time."""

import numpy as np
import pytest

from nosolink import Concept
from nosolink.data.text import sorted_words
from nosolink.indexer import build_index
from nosolink.indexer.names import Names
from nosolink.indexer.profile import pack_letters
from nosolink.indexer.rows import Name, Rows, Source

CORRECTION, PREFERRED, SYNONYM, MENTION = Source


def arranged(*names):
    return Names.arranged(Rows.of(names), sorted_words)


def test_reorderings_share_a_vector_and_blank_keys_have_none():
    keys = ["b a", "", "c", "a b", "b a"]
    names = arranged(*(Name(key, key, i, SYNONYM) for i, key in enumerate(keys)))
    assert names.keys == ["b a", "b a", "a b", "c"]
    assert names.vectors.tolist() == [0, 0, 0, 1]


def test_rows_that_say_the_same_merge_but_a_correction_stays_apart():
    names = arranged(
        Name("gout", "gouts", 0, MENTION, 3),
        Name("gout", "Gout", 0, SYNONYM),
        Name("gout", "GOUT", 0, SYNONYM),
        Name("gout", "gout!", 0, CORRECTION),
    )
    assert list(names) == [
        Name("gout", "gout!", 0, CORRECTION),
        Name("gout", "Gout", 0, SYNONYM, 3),
    ]


@pytest.mark.parametrize(
    ("text", "meanings", "answer"),
    [
        ("gout", [(SYNONYM,)], [0]),
        ("AD", [(SYNONYM,)], []),
        ("AD", [(PREFERRED,)], [0]),
        ("gout", [(SYNONYM,), (SYNONYM,)], []),
        ("gout", [(SYNONYM,), (PREFERRED,)], [1]),
        ("gout", [(MENTION, 1), (MENTION, 4)], []),
        ("gout", [(MENTION, 1), (MENTION, 5)], [1]),
        ("gout", [(PREFERRED,), (MENTION, 1, True), (MENTION, 1, True)], [1, 2]),
        ("AD", [(MENTION, 9), (CORRECTION, 0, True), (CORRECTION, 0, True)], [1, 2]),
    ],
)
def test_a_key_is_settled_when_its_best_meaning_is_clear(text, meanings, answer):
    rows = [Name("key", text, i, *meaning) for i, meaning in enumerate(meanings)]
    names = arranged(Name("a", "A", 9, SYNONYM), *rows, Name("z", "Z", 9, SYNONYM))
    assert names.concepts[names.settled].tolist() == [9, *answer, 9]


def test_initials_skip_function_words_and_keep_numbers_whole():
    initials = {
        "gout": "",
        "of the": "",
        "cancer of the lung": "cl",
        "ataxia type 17": "at17",
        "болезнь крона": "бк",
        "b c d e f g h 123 k": "bcdefgh1",
        "trisomy 1234567890 x": "t1234567",
    }
    index = build_index([Concept("1", list(initials))])
    assert np.array_equal(index.profile.initials, pack_letters(list(initials.values())))
