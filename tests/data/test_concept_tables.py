"""A table's codes are read as their owner sees them, and none of its rows is dropped."""

import re

import pandas as pd
import pytest
from openpyxl import Workbook

from nosolink import Concept, Linker, NosolinkError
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


def test_names_are_split_at_bars_and_a_name_is_not(write):
    for column, names in [("Names", ("Gout", "Podagra")), ("label", ("Gout|Podagra",))]:
        [concept] = read_vocabulary(write("in.csv", f"id,{column}\n1,Gout|Podagra\n"))
        assert concept.names == names


@pytest.mark.parametrize("name", ["in.ndjson", "in.txt"])
def test_jsonl_is_known_as_link_knows_it(write, name):
    [concept] = read_vocabulary(write(name, '{"id": 1, "name": "Gout"}\n'))
    assert concept == Concept("1", ("Gout",))


@pytest.mark.parametrize(
    ("name", "delimiter", "encoding"), [("in.csv", ";", "cp1252"), ("in.txt", "\t", "utf-16")]
)
def test_build_and_add_take_the_text_that_excel_saves(
    command, write, tmp_path, name, delimiter, encoding
):
    index = tmp_path / "index"
    for id_, arguments in enumerate([("build", "-o", index), ("add", index)]):
        path = write(name, f"id{delimiter}name\r\n{id_}{delimiter}Sjögren\r\n".encode(encoding))
        assert re.search(f"not UTF-8.*--encoding.* {encoding} for", command(*arguments, path)[0])
        assert not command(*arguments, path, "--encoding", encoding)[0]
    assert [c.name for c in Linker.load(index).index.vocabulary] == ["Sjögren"] * 2


def test_build_and_add_take_a_sheet(command, write, tmp_path):
    book, path, index = Workbook(), tmp_path / "in.xlsx", tmp_path / "index"
    for title in ("Gout", "Acne", "Mumps"):
        sheet = book.create_sheet(title)
        sheet.append(["id", "name"])
        sheet.append([title[0], title])
    book.save(path)
    for title, arguments in [("acne", ("build", "-o", index)), ("mumps", ("add", index))]:
        assert "choose with --sheet" in command(*arguments, path)[0]
        assert not command(*arguments, path, "--sheet", title)[0]
    assert [c.name for c in Linker.load(index).index.vocabulary] == ["Acne", "Mumps"]
    assert "has no sheets" in command("add", index, write("a.obo", "[Term]"), "--sheet", "A")[0]
