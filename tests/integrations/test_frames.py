"""Linking columns of pandas, Polars and Arrow."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from nosolink import Linker, NosolinkError
from nosolink.formats.columns import COLUMNS, detail_columns
from nosolink.integrations import annotate_column, frames, link_column

VALUES = ["Wilson disease", None, "breast and ovarian cancer", "", "Wilson disease"]
IDS = ["MESH:D006527", None, "MESH:D001943|MESH:D010051", None, "MESH:D006527"]
NOTES = ["😷 Pneumonia.\r\nNo hypertension.", None, "Seen today.", "He has Wilson disease."]
WILSON = ("MESH:D006527", "MONDO:0010200")
KINDS = {
    "pandas": (pd.Series, pd.DataFrame),
    "pandas object": (lambda v: pd.Series(v, dtype=object), pd.DataFrame),
    "pandas NA": (lambda v: pd.Series(v, dtype="string"), pd.DataFrame),
    "pandas category": (lambda v: pd.Series(v, dtype="category"), pd.DataFrame),
    "polars": (pl.Series, pl.DataFrame),
    "polars categorical": (lambda v: pl.Series(v, dtype=pl.Categorical), pl.DataFrame),
    "arrow": (pa.array, pa.Table),
    "arrow view": (lambda v: pa.array(v, pa.string_view()), pa.Table),
    "arrow chunks": (lambda v: pa.chunked_array([v[:2], v[2:]], pa.string()), pa.Table),
    "arrow slice": (lambda v: pa.array(["gout", *v])[1:], pa.Table),
    "list": (list, pa.Table),
}


def cells(table):
    return pa.table(table).select(COLUMNS).to_pydict()


@pytest.mark.parametrize(("make", "result"), KINDS.values(), ids=KINDS)
class TestEveryKindOfColumn:
    def test_rows_line_up_and_missing_stays_missing(self, tiny, make, result):
        table = link_column(make(VALUES), tiny)
        assert isinstance(table, result)
        found = cells(table)
        assert found["concept_id"] == IDS
        assert [column[1] for column in found.values()] == [None] * len(COLUMNS)
        assert found["confidence"][0] == tiny.link(VALUES[0]).confidence
        assert found["confidence"][3] == 0

    @pytest.mark.parametrize("values", [[], [None, None]])
    def test_nothing_to_link(self, tiny, make, result, values):
        assert cells(link_column(make(values), tiny)) == dict.fromkeys(COLUMNS, values)

    def test_a_row_for_each_mention_and_each_text_with_none(self, tiny, make, result):
        table = annotate_column(make([*NOTES, NOTES[0]]), tiny)
        assert isinstance(table, result)
        names = ["row", "start", "end", "mention", "concept_id", "assertion"]
        first = [
            (2, 11, "Pneumonia", "MESH:D011014", "present"),
            (17, 29, "hypertension", "MESH:D006973", "negated"),
        ]
        assert [tuple(row.values()) for row in pa.table(table).select(names).to_pylist()] == [
            *((0, *cells) for cells in first),
            (1, *[None] * 5),
            (2, *[None] * 5),
            (3, 7, 21, "Wilson disease", "MESH:D006527", "present"),
            *((4, *cells) for cells in first),
        ]

    @pytest.mark.parametrize("values", [[], [None, None]])
    def test_nothing_to_annotate(self, tiny, make, result, values):
        assert cells(annotate_column(make(values), tiny)) == dict.fromkeys(COLUMNS, values)

    def test_contexts(self, tiny, make, result):
        notes = ["atopic dermatitis (AD)", "Alzheimer disease (AD)", None, "unused"]
        table = link_column(make(["AD", "AD", "pneumonia", None]), tiny, contexts=make(notes))
        assert cells(table)["concept_id"] == ["MESH:D003876", "MESH:D000544", "MESH:D011014", None]


@pytest.mark.parametrize("make", [pd.Series, pl.Series])
def test_an_id_space_and_a_roll_up(tiny, monkeypatch, make):
    monkeypatch.setattr(Linker, "load", lambda **options: Linker(tiny.index, **options))
    column = make(["Wilson disease", "tumors", None])
    table = pa.table(link_column(column, to="MONDO", roll_up="MESH:D006527"))
    assert table.column_names == [*COLUMNS, *detail_columns(roll_up=True)]
    assert table.select(["concept_id", "reason", "relation", "roll_up"]).to_pydict() == {
        "concept_id": ["MONDO:0010200", None, None],
        "reason": [None, "no mapping", None],
        "relation": ["exact", None, None],
        "roll_up": ["MESH:D006527", None, None],
    }
    with pytest.raises(NosolinkError, match=r"give them to Linker\.load"):
        link_column(column, tiny, to="MONDO")


def test_a_denied_disease_is_excluded(tiny):
    [row] = link_column(["no pneumonia"], tiny).to_pylist()
    assert (row["concept_id"], row["reason"], row["excluded"]) == (None, "negated", "MESH:D011014")


def test_a_pandas_index_is_kept(tiny):
    column = pd.Series(VALUES, index=pd.Index([9, 3, 3, 1, 0], name="visit"))
    pd.testing.assert_index_equal(link_column(column, tiny).index, column.index)


def test_mentions_join_their_pandas_rows(tiny):
    frame = pd.DataFrame({"note": NOTES}, index=pd.Index([9, 3, 1, 0], name="visit"))
    joined = frame.join(annotate_column(frame["note"], tiny))
    assert list(joined.index) == [9, 9, 3, 1, 0]
    for row in joined.dropna(subset="mention").itertuples():
        assert row.note[row.start : row.end] == row.mention


def test_annotating_takes_the_options_of_linking(tiny, monkeypatch):
    monkeypatch.setattr(frames, "_TEXTS", 3)
    monkeypatch.setattr(Linker, "load", lambda **options: Linker(tiny.index, **options))
    table = annotate_column(NOTES, to="MONDO", roll_up="MESH:D006527")
    assert table["reason"].to_pylist() == ["no mapping", "no mapping", None, None, None]
    assert (table["roll_up"][4].as_py(), table["concept_id"][4].as_py()) == WILSON
    table = annotate_column(["She has breast and ovarian cancer."], tiny, threshold=0, single=True)
    assert table["concept_id"][0].as_py() in ("MESH:D001943", "MESH:D010051")


def test_an_overlong_text_is_named_and_costs_no_other(tiny):
    with pytest.warns(UserWarning, match="1, the first at position 0") as warned:
        table = annotate_column(["pneumonia " * 100_001, NOTES[3]], tiny)
    assert table["mention"].to_pylist() == [None, "Wilson disease"]
    assert warned[0].filename == __file__


def test_a_column_that_pandas_read_as_all_nan(tiny):
    assert link_column(pd.Series([np.nan, np.nan]), tiny).isna().all(axis=None)


def test_batches_and_options_give_what_the_linker_gives(tiny, monkeypatch):
    monkeypatch.setattr(frames, "_BATCH", 3)
    texts = [f"breast and ovarian cancer {number % 7}" for number in range(20)] + ["zzz"]
    links = tiny.link_many(texts, threshold=0, single=True)
    found = cells(link_column(texts, tiny, threshold=0, single=True))
    assert [[id_] for id_ in found["concept_id"]] == [link.ids for link in links]
    assert found["confidence"] == [link.confidence for link in links]


def test_an_overlong_row_is_named_and_costs_no_other(tiny):
    with pytest.warns(UserWarning, match="1, the first at position 1"):
        found = cells(link_column(["pneumonia", "x" * 1001], tiny))
    assert (found["concept_id"], found["confidence"][1]) == (["MESH:D011014", None], None)


@pytest.mark.parametrize(
    ("column", "contexts", "message"),
    [
        ("gout", None, "one column, not a str"),
        (pd.DataFrame({"a": ["gout"]}), None, "one column, not a DataFrame"),
        (pl.col("a"), None, "only text"),
        (pd.Series([1, 2]), None, "text, not int64"),
        (pd.Series(["gout", 2]), None, "only text and missing values"),
        (["gout"], ["a", "b"], "1 mentions came with 2 contexts"),
        (pd.Series(["a", "b"]), pd.Series(["a", "b"])[::-1], "different indexes"),
    ],
)
def test_bad_input(tiny, column, contexts, message):
    with pytest.raises(NosolinkError, match=message):
        link_column(column, tiny, contexts=contexts)


def test_the_examples_in_the_docs(examples):
    names = {}
    for block in examples("dataframes.md"):
        exec(block, names)
        result = names["mentions" if "annotate_column" in block else "linked"]
        assert pa.table(result)["concept_id"][0].as_py() in WILSON
    assert names
