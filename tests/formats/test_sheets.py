"""The forms that a workbook's cells take, and the workbooks that are not XLSX."""

import sys
from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook, load_workbook

from nosolink import NosolinkError
from nosolink.data.tables import spreadsheets
from nosolink.data.vocabularies import read_vocabulary


@pytest.fixture
def workbook(link):
    """Save a workbook whose sheet has a header and then this XML."""

    def workbook(rows):
        book = Workbook()
        book.active.append(["text"])
        book.save("new.xlsx")
        with ZipFile("new.xlsx") as new, ZipFile("in.xlsx", "w") as edited:
            for name in new.namelist():
                edited.writestr(name, new.read(name).replace(b"</row>", f"</row>{rows}".encode()))
        return "in.xlsx"

    return workbook


@pytest.mark.parametrize(
    ("string", "text"),
    [
        (
            "<r><t>pneu</t></r><r><rPr/><t>monia</t></r><rPh sb='0' eb='1'><t>guide</t></rPh>",
            "pneumonia",
        ),
        ("<t><![CDATA[</row><c r='Z9'/>]]></t>", "</row><c r='Z9'/>"),
        ("<!-- </row> --><t>a_x000D_b_x005F_x0041_ _xD83D__xDE00_</t>", "a\rb_x0041_ \U0001f600"),
    ],
)
def test_every_form_of_text_is_read_and_copied(link, workbook, parse, string, text):
    path = workbook(f"\n<row r = '3' ><c t='inlineStr'><is>{string}</is></c></row><row r='4'/>")
    link("-i", path, "-o", "out.xlsx")
    assert parse(link("-i", "out.xlsx"))[0]["text"] == text
    assert isinstance(load_workbook("out.xlsx").active["D3"].value, int | float)


def test_a_sheet_wider_than_excel_allows_is_refused(link, workbook):
    with pytest.raises(NosolinkError, match="limit of 16,384 columns"):
        link("-i", workbook('<row><c r="ACOF2"><v>1</v></c></row>'))


def test_a_new_workbook_has_cells_of_each_type(link):
    cells = [" a_x0041_ ", True, 7, 1.5, datetime(2024, 1, 31, 8), time(8, 30), timedelta(hours=30)]
    columns = dict(zip(["text", *"abcdefg"], [*cells, date(1850, 1, 1)], strict=True))
    pq.write_table(pa.Table.from_pylist([columns]), "in.parquet")
    link("-i", "in.parquet", "-o", "out.xlsx")
    _, row = load_workbook("out.xlsx").active.values
    assert row[1:8] == (*cells[1:], "1850-01-01")
    assert link("-i", "out.xlsx").split("\n")[1].startswith(" a_x0041_ ,True,7,1.5,2024-01-31 08:")


def ods(path, **sheets):
    def cell(value):
        if isinstance(value, str):
            typed = f'office:value-type="string"><text:p>{value}</text:p>'
        else:
            typed = f'office:value-type="float" office:value="{value}">'
        return f"<table:table-cell {typed}</table:table-cell>"

    tables = "".join(
        f'<table:table table:name="{title}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for title, rows in sheets.items()
    )
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest></manifest>")
        archive.writestr("content.xml", f"<office:spreadsheet>{tables}</office:spreadsheet>")
    return path


def test_ods_is_read_as_xlsx_is(link, annotate, parse):
    cases = [["Cases"], [], ["n", "text"], [7, "pneumonia"], [1.5, "x" * 1001]]
    path = ods("in.ods", Notes=[["hi"]], Cases=cases)
    rows = parse(link("-i", path))
    assert [(row["n"], row["concept_id"]) for row in rows] == [("7", "MESH:D011014"), ("1.5", "")]
    assert "MESH:D011014" in annotate("-i", path, "--sheet", "cases")
    with pytest.raises(NosolinkError, match="names no format that is written"):
        link("-i", path, "-o", "out.ods")


def test_a_code_whose_zeros_are_unknown_is_refused(tmp_path):
    rows = [["id", "name", "count"], ["007", "gout", 3]]
    assert [c.id for c in read_vocabulary(ods(tmp_path / "a.ods", S=rows))] == ["007"]
    with pytest.raises(NosolinkError, match=r"row 4: id 250 is a number.*\.xlsx"):
        read_vocabulary(ods(tmp_path / "a.ods", S=[[], *rows, [250, "diabetes"]]))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_stray_cell_far_away_does_not_end_the_process(link, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MEMORY_LIMIT", 200_000_000)
    path = ods("in.ods", S=[["text"], ["gout"], *[[]] * 10_000, ["x"] * 1000])
    with pytest.raises(NosolinkError, match="over 200 MB, as one stray cell"):
        link("-i", path)


def test_a_web_page_that_is_named_xls_is_refused(link, save):
    with pytest.raises(NosolinkError, match=r"not readable as a workbook.*save it as XLSX or CSV"):
        link("-i", save("in.xls", "<table><tr><td>text</td></tr></table>"))
