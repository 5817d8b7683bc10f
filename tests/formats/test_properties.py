"""Seeded properties of the readers: nothing is lost, nothing crashes, and work is linear."""

import csv
import io
import json
import sys
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nosolink import NosolinkError
from nosolink.data.tables import defused
from nosolink.formats.mentions import ReadOptions, open_mentions

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
cells = st.text(st.sampled_from(list("ab1 ,;\t|\"'\r\n=-é\x00\x85\u2028")), max_size=6)


def read(path):
    with open_mentions(path, ReadOptions()) as mentions:
        return [*mentions.table.rows, *(mentions.records or ())]


@seeded
@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_comes_back(link, save, rows, delimiter):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["n", "text", "note"], *rows])
    _, *written = csv.reader(io.StringIO(link("-i", save("in.csv", text.getvalue())), newline=""))
    assert [row[:3] for row in written] == [list(map(defused, row)) for row in rows]


values = st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=3)


@seeded
@given(st.dictionaries(st.sampled_from(["a", "ids", "error", ""]), values), values)
def test_a_json_object_keeps_every_field(link, save, record, text):
    record["text"] = text
    written = json.loads(link("-i", save("in.jsonl", json.dumps(record))))
    assert {key: written[key] for key in record} == record


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "jsonl", "xlsx", "parquet", "pubtator", "xml"])
def test_a_damaged_file_is_read_or_refused_in_one_line(link, save, pubtator, bioc, suffix):
    path = save(f"whole.{suffix}", bioc if suffix == "xml" else pubtator)
    if suffix not in ("pubtator", "xml"):
        link("flu", 'a, "b"', "-o", path, "--force")
    whole = path.read_bytes()
    edit = st.tuples(st.integers(0, len(whole)), st.integers(0, 9), st.binary(max_size=2))

    @seeded
    @given(st.lists(edit, min_size=1, max_size=3))
    def check(edits):
        damaged = bytearray(whole)
        for start, length, new in edits:
            damaged[start : start + length] = new
        try:
            read(save(f"damaged.{suffix}", bytes(damaged)))
        except NosolinkError as error:
            assert f"damaged.{suffix}" in str(error)
            assert "\n" not in str(error)

    check()


def steps(path):
    """The lines of Python that reading a file runs: a measure of work that no clock disturbs."""
    count, before = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        with suppress(NosolinkError):
            read(path)
    finally:
        sys.settrace(before)
    return count


PIECES = {
    "csv": ("n,text\n", ['"', ",", "\n", "a", 'a","b\n', " "]),
    "jsonl": ('{"text": "a"}\n', ['{"text": 1}\n', "{", "[", "\n", '"']),
    "txt": ("1|t|a\n", ["1|t|a\n", "1|a|b", "1\t0\t1\ta\tDisease\t", "|", "\n", "\t"]),
    "xml": ("<collection>", ["<document/>", "<document><annotation/></document>", "<a>", "<a/>"]),
}


@pytest.mark.parametrize("suffix", PIECES)
@settings(seeded, max_examples=20)
@given(data=st.data())
def test_work_grows_no_faster_than_the_file(save, suffix, data):
    opening, pieces = PIECES[suffix]
    unit = "".join(data.draw(st.lists(st.sampled_from(pieces), min_size=1, max_size=4)))
    small, large = (steps(save(f"in.{suffix}", opening + unit * n)) for n in (200, 800))
    assert large <= 4.5 * small


@pytest.mark.parametrize("piece", [" ", "-", "1", "1,", "=", "\t "])
def test_the_formula_check_does_not_backtrack(piece):
    # Quadratic work on this much text would not end.
    assert defused(f"-{piece * 2_000_000}x").startswith("'")
