"""A table's codes are read as their owner sees them, and none of its rows is dropped."""

import pandas as pd
import pytest
from openpyxl import Workbook

from nosolink import NosolinkError
from nosolink.data.additions import read_additions
from nosolink.data.vocabularies import read_vocabulary


def test_codes_are_as_the_sheet_shows_them(tmp_path):
    codes = [(250, "General"), (250, "0.0"), (250, "0.00"), (8.1, "000.00"), (7, r"\E00")]
    book = Workbook()
    book.active.append(["code", "name", "parent"])
    for row, (value, format_) in enumerate(codes, 2):
        book.active.append([value, f"disease {row}", 250.0 if row > 2 else None])
        book.active.cell(row, 1).number_format = format_
    book.active["C4"].number_format = "0.0"
    book.save(tmp_path / "in.xlsx")
    assert {c.id: c.parents for c in read_vocabulary(tmp_path / "in.xlsx")} == {
        "250": (),
        "250.0": ("250",),
        "250.00": ("250.0",),
        "008.10": ("250",),
        "E07": ("250",),
    }


@pytest.mark.parametrize("suffix", ["parquet", "jsonl", "xlsx", "csv"])
def test_parents_that_pandas_made_floats_are_found(tmp_path, suffix):
    frame = pd.DataFrame({"id": [1, 2], "name": ["Arthritis", "Gout"], "parent": [None, 1]})
    path = tmp_path / f"in.{suffix}"
    if suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        getattr(frame, f"to_{suffix}".replace("xlsx", "excel"))(path, index=False)
    assert {c.id: c.parents for c in read_vocabulary(path)} == {"1": (), "2": ("1",)}


@pytest.mark.parametrize(("read", "name"), [(read_vocabulary, "name"), (read_additions, "mention")])
def test_rows_that_were_sorted_above_the_header_are_not_dropped(tmp_path, read, name):
    (path := tmp_path / "in.csv").write_text(f"A:1,gout\nid,{name}\nL:2,asthma\n")
    with pytest.raises(NosolinkError, match=r"row 2 could be the header or data.*'A:1', 'gout'"):
        read(path)
