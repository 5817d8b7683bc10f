import json
import zipfile
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook, load_workbook

from nosolink import NosolinkError
from nosolink.formats import stream
from nosolink.formats.writers import xlsx


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_a_sheet_keeps_its_types_and_number_formats(link, tmp_path, parse):
    cells = ["007", 42, datetime(2024, 1, 31), True, None, -1.5, "pneumonia"]
    header = ["id", "zip", "day", "ok", "blank", "n", "Diagnosis"]
    book = workbook(tmp_path / "in.xlsx", Notes=[["hi"]], Cases=[["Title"], [], header, [], cells])
    book["Cases"]["B5"].number_format = "00000"
    book.save(tmp_path / "in.xlsx")
    link("-i", "in.xlsx", "-o", "out.xlsx")
    _, _, top, _, row = load_workbook(tmp_path / "out.xlsx")["Cases"].rows
    assert [cell.value for cell in top[:8]] == [*header, "concept_id"]
    assert [cell.value for cell in row[:8]] == [*cells, "MESH:D011014"]
    assert row[1].number_format == "00000"
    [text] = parse(link("-i", "in.xlsx"))
    assert (text["id"], text["zip"], text["day"]) == ("007", "00042", "2024-01-31")


def test_text_is_a_string_cell_whatever_it_looks_like(link, save, tmp_path, parse):
    texts = ["=1+1", "#N/A", "007", "a\x0bb"]
    link("-i", save("in.csv", "\n".join(["text", *texts, "x" * 40_000])), "-o", "out.xlsx")
    _, *rows, long = load_workbook(tmp_path / "out.xlsx").active.rows
    assert {row[0].data_type for row in rows} == {"s"}
    assert "was cut" in long[6].value
    assert [row["text"] for row in parse(link("-i", "out.xlsx"))][:4] == ["'=1+1", *texts[1:]]


def test_a_formula_gives_its_saved_result_or_else_its_text(link, tmp_path, parse):
    workbook(tmp_path / "new.xlsx", S=[["text"], ["flu"], ["=TRIM(B3)"], ["=B4"]])
    with zipfile.ZipFile("new.xlsx") as new, zipfile.ZipFile("in.xlsx", "w") as calculated:
        for name in new.namelist():
            start, found, rest = new.read(name).partition(b"><f>TRIM(B3)</f>")
            result = b' t="str"' + found + b"<v>pneumonia</v>" + rest[rest.find(b"</c>") :]
            calculated.writestr(name, start + result if found else start)
    assert [row["text"] for row in parse(link("-i", "in.xlsx"))] == ["flu", "pneumonia", "'=B4"]


def test_two_likely_sheets_need_a_choice(link, tmp_path):
    workbook(tmp_path / "in.xlsx", Old=[["text"], ["flu"]], New=[["text"], ["pneumonia"]])
    with pytest.raises(NosolinkError, match="--sheet"):
        link("-i", "in.xlsx")
    with pytest.raises(NosolinkError, match="no sheet 'Newer'"):
        link("-i", "in.xlsx", "--sheet", "Newer")
    assert "MESH:D011014" in link("-i", "in.xlsx", "--sheet", "new")


def test_more_rows_than_a_sheet_holds_are_refused(link, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROW_LIMIT", 2)
    with pytest.raises(NosolinkError, match="write CSV or Parquet"):
        link("flu", "cold", "-o", "out.xlsx")
    assert not list(tmp_path.iterdir())


TYPED = pa.table(
    {
        "text": pa.array(["pneumonia", None, "hypertension"] * 2000).dictionary_encode(),
        "at": pa.array(range(6000), pa.timestamp("ns", "UTC")),
        "n": pa.array([2**62, None, -1] * 2000),
        "cost": pa.array([Decimal("1.10")] * 6000),
        "tags": [["a"], [], None] * 2000,
    }
)


def test_parquet_keeps_its_schema_and_values(link, tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "_BLOCK", 2_500)  # so that batches straddle those read
    pq.write_table(TYPED, tmp_path / "in.parquet")
    link("-i", "in.parquet", "-o", "out.parquet")
    written = pq.ParquetFile(tmp_path / "out.parquet").read()
    assert written.select(TYPED.column_names).equals(TYPED)
    assert written["concept_id"].to_pylist() == ["MESH:D011014", None, "MESH:D006973"] * 2000
    assert written["confidence"].type == pa.float64()


@pytest.mark.parametrize("format_", ["csv", "tsv", "jsonl", "xlsx", "parquet"])
def test_a_table_can_be_written_in_any_format_and_read_again(link, tmp_path, parse, format_):
    pq.write_table(TYPED.slice(0, 3), tmp_path / "in.parquet")
    link("-i", "in.parquet", "-o", f"out.{format_}")
    rows = parse(link("-i", f"out.{format_}", "--format", "csv"))
    assert [row["n"] for row in rows] == [str(2**62), "", "-1"]
    assert [row["tags"] for row in rows] == ['["a"]', "[]", ""]
    assert rows[1]["at"].endswith("00.000000001Z")
    assert rows[2]["cost"] == "1.10"


def test_jsonl_rows_keep_their_own_text(link, save):
    lines = ['{"n":1.10,"dx":"pneumonia"}', "{oops", "", '{"dx": null, "ids": [1]}', "{}"]
    output = link("-i", save("in.jsonl", "\n".join(lines)), "--column", "dx").splitlines()
    good, bad, own, empty = map(json.loads, output)
    assert output[0].startswith('{"n":1.10,"dx":"pneumonia", "text": "pneumonia"')
    assert (good["ids_2"], own["ids"], own["ids_2"]) == (["MESH:D011014"], [1], [])
    assert bad["error"] == "not a JSON object: {oops"
    assert "dx" not in empty
