"""The sieve passes over no text that a pattern fits."""

import re
from pathlib import Path

import pytest

from nosolink.search.reading import tidy
from nosolink.search.reading.assertion import cues
from nosolink.search.reading.qualifiers import patterns
from nosolink.search.reading.sieve import Sieve

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXTS = [
    text
    for name in ("real-world.tsv", "assertions.txt")
    for text in re.split(r"[\t\n]", (FIXTURES / name).read_text(encoding="utf-8"))
]


def test_a_sieve_names_the_patterns_that_may_fit():
    sieve = Sieve([r"(?:cannot )?rule out", r"(?<!^)\bno(?! (?:change|\(sic\)))\b"])
    texts = ("rule out", "no change", "stenosis", "no, rule out")
    assert [sorted(sieve.passing(text)) for text in texts] == [[0], [1], [], [0, 1]]


def test_every_pattern_is_tried_on_letters_that_the_sieve_does_not_know():
    assert list(Sieve([r"non\w+", "stage"]).passing("nonédème")) == [0, 1]


@pytest.mark.parametrize("table", [cues, patterns])
def test_a_table_finds_the_same_without_its_sieve(table, monkeypatch):
    sieved = [list(table().find(text)) for text in TEXTS]
    assert sum(map(len, sieved)) > 10
    monkeypatch.setattr(table(), "_rows", lambda _: range(len(table()._patterns)))
    assert sieved == [list(table().find(text)) for text in TEXTS]


def test_tidying_passes_over_nothing_that_it_would_change(builtin, monkeypatch):
    names = builtin._pipeline.reader._names
    texts = [
        *TEXTS,
        "Gout With Tophi",
        "pad - peripheral arterial disease",
        "her2- cancer",
        "gout ",
    ]
    sieved = [tidy.tidied(text, names) for text in texts]
    monkeypatch.setattr(tidy, "_untidy", lambda: Sieve([""]))
    assert sieved == [tidy.tidied(text, names) for text in texts]
