"""A workbook comes back whole, with the results beside its table."""

import re
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from nosolink import Concept, Linker

SHEET = "xl/worksheets/sheet1.xml"


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write(path, content):
    with ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)


@pytest.fixture
def book():
    book = Workbook()
    for row in (["Cases"], [], ["n", "diagnosis"], [1, "pneumonia"], [], ["=A4+1", "cancer"]):
        book.active.append(row)
    return book


def test_all_but_the_added_cells_is_as_it_was(link, book):
    sheet = book.active
    sheet.merge_cells("A1:F1")
    sheet["B3"].font = sheet["C4"].font = sheet["Z4"].font = Font(bold=True)
    sheet["B4"].comment = Comment("check", "A")
    sheet.column_dimensions["B"].width = 40
    sheet.column_dimensions.group("C", "Z", hidden=True)
    sheet.add_data_validation(DataValidation("whole", "1", sqref="A4"))
    sheet.auto_filter.ref = "A3:B6"
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 4, 1, 6))
    sheet.add_chart(chart)
    book.create_sheet("Secret").sheet_state = "hidden"
    book.save("new.xlsx")
    before = parts("new.xlsx")
    before[SHEET] = re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>2</v>", before[SHEET])
    write("in.xlsx", before)

    link("-i", "in.xlsx", "-o", "out.xlsx")
    assert parts("out.xlsx") | {SHEET: before[SHEET]} == before
    sheet = load_workbook("out.xlsx").active
    ids = [None, None, "concept_id", "MESH:D011014", None, "MESH:D009369"]
    assert [sheet.cell(row, 3).value for row in range(1, 7)] == ids
    assert (sheet["A1"].value, str(sheet.merged_cells)) == ("Cases", "A1:F1")
    assert sheet["A6"].value == "=A4+1"
    assert load_workbook("out.xlsx", data_only=True).active["A6"].value == 2
    assert all(sheet[cell].font.b for cell in ("B3", "C3", "Z4"))
    assert isinstance(sheet["E4"].value, float)
    assert sheet.column_dimensions["B"].width == 40
    assert [sheet.column_dimensions[column].hidden for column in "CN"] == [False, True]
    assert (sheet.auto_filter.ref, sheet.data_validations.count) == ("A3:M6", 1)


def test_a_formatted_table_takes_in_the_results(link, book):
    book.active.add_table(Table(displayName="Cases", ref="A3:B6"))
    book.save("in.xlsx")
    link("-i", "in.xlsx", "-o", "out.xlsx")
    sheet = load_workbook("out.xlsx").active
    table = sheet.tables["Cases"]
    assert (table.ref, table.autoFilter.ref) == ("A3:M6", "A3:M6")
    assert table.column_names == [cell.value for cell in sheet[3]]


def test_results_cover_no_cell_however_far_down(link, book):
    for _ in range(200):
        book.active.append([1, "flu"])
    book.active["D150"] = "note"
    book.active.merge_cells("D150:E150")
    book.save("in.xlsx")
    link("-i", "in.xlsx", "-o", "out.xlsx")
    sheet = load_workbook("out.xlsx").active
    assert (sheet["D150"].value, sheet["F3"].value) == ("note", "concept_id")


def test_added_text_is_never_a_formula(link, book, tiny, monkeypatch):
    linker = tiny.extend([Concept("L:1", ("=1+1 <&>", "zorbitis"))])
    monkeypatch.setattr(Linker, "load", lambda *_, **__: linker)
    book.active["B4"] = "zorbitis"
    book.save("in.xlsx")
    link("-i", "in.xlsx", "-o", "out.xlsx")
    cell = load_workbook("out.xlsx").active["D4"]
    assert (cell.value, cell.data_type) == ("=1+1 <&>", "s")


def test_a_sheet_may_have_prefixes_and_no_cell_references(link):
    book = Workbook()
    book.active.append([1, "pneumonia"])
    book.save("new.xlsx")
    content = parts("new.xlsx")
    prefixed = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", content[SHEET]).replace(b"xmlns=", b"xmlns:x=")
    write("in.xlsx", content | {SHEET: re.sub(rb' r="\w+"', b"", prefixed)})
    link("-i", "in.xlsx", "-o", "out.xlsx", "--header-row", 0, "--column", "column_2")
    [row] = load_workbook("out.xlsx").active.values
    assert row[:3] == (1, "pneumonia", "MESH:D011014")


def test_macros_stay_in_xlsm_and_only_there(link, book):
    book.save("new.xlsx")
    write("in.xlsm", parts("new.xlsx") | {"xl/vbaProject.bin": b"macros"})
    link("-i", "in.xlsm", "-o", "out.xlsm")
    link("-i", "out.xlsm", "-o", "out.xlsx")
    assert parts("out.xlsm")["xl/vbaProject.bin"] == b"macros"
    assert b"macroEnabled" in parts("out.xlsm")["[Content_Types].xml"]
    assert parts("out.xlsx").keys() == parts("new.xlsx").keys()
    assert b"macroEnabled" not in parts("out.xlsx")["[Content_Types].xml"]
