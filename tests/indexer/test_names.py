"""The name table, which is worked out a column at a time."""

import pytest

from nosolink.data.text import sorted_words
from nosolink.indexer.names import Names
from nosolink.indexer.rows import Meaning, Meanings, NameKind

CORRECTION, PREFERRED, SYNONYM, NARROWER, MENTION = NameKind


def arranged(*names):
    return Names.arranged(Meanings.of(names), sorted_words)[0]


def test_reorderings_share_a_vector_and_blank_keys_have_none():
    keys = ["b a", "", "c", "a b", "b a"]
    names = arranged(*(Meaning(key, key, i, SYNONYM) for i, key in enumerate(keys)))
    assert names.keys == ["b a", "b a", "a b", "c"]
    assert names.vectors.tolist() == [0, 0, 0, 1]


def test_rows_that_say_the_same_merge_but_a_correction_stays_apart():
    names = arranged(
        Meaning("gout", "gouts", 0, MENTION, 3),
        Meaning("gout", "Gout", 0, SYNONYM),
        Meaning("gout", "GOUT", 0, SYNONYM),
        Meaning("gout", "gout!", 0, CORRECTION),
    )
    assert list(names) == [
        Meaning("gout", "gout!", 0, CORRECTION),
        Meaning("gout", "Gout", 0, SYNONYM, 3),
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
        ("gout", [(PREFERRED,), (MENTION, 2)], []),
        ("gout", [(NARROWER,), (MENTION, 2)], [1]),
        ("gout", [(PREFERRED,), (MENTION, 3, True), (MENTION, 3, True)], [1, 2]),
        ("AD", [(MENTION, 9), (CORRECTION, 0, True), (CORRECTION, 0, True)], [1, 2]),
    ],
)
def test_a_key_is_known_when_its_best_meaning_is_clear(text, meanings, answer):
    rows = [Meaning("key", text, i, *meaning) for i, meaning in enumerate(meanings)]
    names = arranged(Meaning("a", "A", 9, SYNONYM), *rows, Meaning("z", "Z", 9, SYNONYM))
    assert names.concepts[names.known].tolist() == [9, *answer, 9]
