"""What running text says of spans that are given."""

import re
from pathlib import Path

import pytest

from nosolink.search.reading.prose import assertions

SIGNS = {"": "present", "-": "negated", "?": "uncertain", "^": "family"}
CASES = (Path(__file__).parents[1] / "fixtures/assertions.txt").read_text("utf-8").splitlines()[1:]


@pytest.mark.parametrize("case", CASES)
def test_each_sentence(case):
    parts = re.split(r"\[([-?^]?)(.*?)\]", case.replace(r"\n", "\n").replace(r"\r", "\r"))
    text, spans = parts[0], []
    for words, after in zip(parts[2::3], parts[3::3], strict=True):
        spans.append((len(text), len(text) + len(words)))
        text += words + after
    assert assertions(text, spans) == [SIGNS[sign] for sign in parts[1::3]]
