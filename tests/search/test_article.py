"""A context is read once, and what is kept of it is bounded."""

import tracemalloc

from nosolink import Linker
from nosolink.search import article

CONTEXT = "Children with atopic dermatitis (AD) were enrolled."


def test_calls_with_one_context_read_it_once(tiny, monkeypatch):
    read, real = [], article.Abbreviations
    monkeypatch.setattr(article, "Abbreviations", lambda text: read.append(text) or real(text))
    linker, other = Linker(tiny.index), "Alzheimer disease (AD) is common."
    for _ in range(3):
        assert linker.link("AD", context=CONTEXT).ids == ["MESH:D003876"]
        assert linker.link_many(["AD"], contexts=[other])[0].ids == ["MESH:D000544"]
    assert read == [CONTEXT, other]


def test_a_name_late_in_a_long_context_counts(tiny):
    assert tiny.link("AD", context="word " * 30_000 + "atopic dermatitis").ids == ["MESH:D003876"]


def test_long_contexts_leave_little_behind(tiny):
    def link_in(numbers):
        for number in numbers:
            tiny.link("ZQX", context="x" * 40_000 + str(number))
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        few, many = link_in(range(20)), link_in(range(20, 120))
    finally:
        tracemalloc.stop()
    assert many - few < 1_000_000
