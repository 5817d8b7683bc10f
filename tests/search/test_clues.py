"""A text that the clues pass over fits no pattern."""

from pathlib import Path

import pytest

from nosolink.search.reading.assertion import cues
from nosolink.search.reading.clues import clues
from nosolink.search.reading.qualifiers import patterns

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_only_what_every_match_needs_is_a_clue():
    found = clues(["(?:cannot[ -])?rule[ -]out|no(?![a-z]thing)", "(?:very )?(?:mild|severe)s?"])
    fitting = [
        bool(found.search(text))
        for text in ("rule out", "no", "mild", "cannot", "very", "stenosis")
    ]
    assert fitting == [True, True, True, False, False, False]


@pytest.mark.parametrize(("table", "idle"), [(cues, "present"), (patterns, "modifier")])
def test_no_match_is_passed_over(table, idle):
    texts = "".join(
        (FIXTURES / name).read_text(encoding="utf-8")
        for name in ("real-world.tsv", "assertions.txt")
    )
    found = [texts[start:end] for start, end, labels in table().find(texts) if labels[0] != idle]
    assert len(found) > 20
    assert [text for text in found if not table().may_fit(text)] == []
