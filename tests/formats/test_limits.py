"""Input past a limit is refused in words, before it fills memory."""

import gzip
import json
import tracemalloc

import pandas as pd
import pytest

from nosolink import NosolinkError
from nosolink.data.source import LINE_LIMIT


@pytest.mark.parametrize(
    ("name", "opening", "unit", "message"),
    [
        ("a.txt", b"", b"a", "a line is over the limit"),
        ("a.csv", b"id,text\n1,", b"a", "a line is over the limit"),
        ("a.jsonl", b'{"text": "', b"a", "a line is over the limit"),
        ("a.csv", b'id,text\n1,"', b"a" * 999 + b"\n", "line 2: a quote opens"),
        ("a.pubtator", b"1|t|a\n", b"1|a|" + b"a" * 995 + b"\n", "an article is over the limit"),
        ("a.xml", b"<collection><document><text>", b"a", "a record is over the limit"),
        ("a.xml", b"<collection><document>", b"<ab>", "nested over 100 deep"),
    ],
    ids=range(7),
)
def test_a_huge_record_is_not_read_whole(link, save, name, opening, unit, message):
    megabyte = gzip.compress(unit * (10**6 // len(unit)))
    path = save(f"{name}.gz", gzip.compress(opening) + megabyte * 300)
    tracemalloc.start()
    try:
        with pytest.raises(NosolinkError, match=message):
            link("-i", path)
        assert tracemalloc.get_traced_memory()[1] < 10 * LINE_LIMIT
    finally:
        tracemalloc.stop()


def test_a_table_can_be_too_wide(link, save, parse):
    path = save("in.csv", f"text,{','.join(map(str, range(20_000)))}\npneumonia\n")
    assert parse(link("-i", path))[0]["concept_id"] == "MESH:D011014"
    with pytest.raises(NosolinkError, match="ends at 16,384 columns"):
        link("-i", path, "-o", "out.xlsx")
    with pytest.raises(NosolinkError, match="line 1: over the limit of 500,000 cells"):
        link("-i", save("in.csv", "text" + "," * 600_000))


@pytest.mark.parametrize("depth", [100, 5_000, 50_000, 500_000])
@pytest.mark.parametrize("format_", ["csv", "jsonl"])
def test_deep_json_costs_only_its_own_row(link, save, depth, format_):
    deep = '{"text": "flu", "a": ' + "[" * depth + "]" * depth + "}"
    path = save("in.jsonl", f"{deep}\n{json.dumps({'text': 'pneumonia'})}\n")
    *_, refused, linked = link("-i", path, "--format", format_).splitlines()
    assert "limit of 100 levels" in refused or "not a JSON object" in refused
    assert "MESH:D011014" in linked


@pytest.mark.parametrize("gap", [None, pd.NA, float("nan")])
def test_a_missing_context_is_none(tiny, gap):
    plain = tiny.link("pneumonia")
    assert tiny.link("pneumonia", context=gap) == plain
    assert tiny.link_many(["pneumonia"], contexts=pd.Series([gap], dtype=object)) == [plain]
    with pytest.raises(NosolinkError, match="a context must be a string, not list"):
        tiny.link_many(["pneumonia"], contexts=[[gap]])
