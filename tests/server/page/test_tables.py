"""Pasting from spreadsheets, and reviewing files."""

import openpyxl
import pytest

PNEUMONIA, WILSON, HYPERTENSION = "MESH:D011014", "MESH:D006527", "MESH:D006973"
CELLS = [
    ["1", "pneumonia", 'a 2" lesion'],
    ["", "", ""],
    ["3", "Wilson\ndisease", "first\nsecond"],
    ["4", "hypertension", ""],
]
# Each quotes a cell that has a line break. They differ in line ends, and in quotes within cells.
CLIPBOARDS = {
    "Excel": '1\tpneumonia\ta 2" lesion\r\n\t\t\r\n3\t"Wilson\ndisease"\t"first\nsecond"\r\n'
    "4\thypertension\t\r\n",
    "LibreOffice": '1\tpneumonia\t"a 2"" lesion"\n\t\t\n3\t"Wilson\ndisease"\t"first\nsecond"\n'
    "4\thypertension\t\n",
    "Google Sheets": '1\tpneumonia\ta 2" lesion\n\t\t\n3\t"Wilson\ndisease"\t"first\nsecond"\n'
    "4\thypertension\t",
}


@pytest.mark.parametrize("program", CLIPBOARDS)
def test_pasted_columns_are_read_as_they_were_written(page, program):
    page.paste(CLIPBOARDS[program])
    page.shows("Wilson\ndisease", WILSON)
    header, *rows = page.download("#save-table", "links.csv")
    assert header[3] == "concept_id"
    assert [row[:3] for row in rows] == CELLS
    assert [row[3] for row in rows] == [PNEUMONIA, "", WILSON, HYPERTENSION]


def test_another_pasted_column_and_a_header_can_be_chosen(page):
    page.paste(["first\tsecond", "pneumonia\tzzzz", "hypertension\ttumors"])
    page.shows("hypertension", HYPERTENSION)
    page.click("#headed")
    page.wait("#summary", "of 2 linked")
    page.select("#column", "second")
    page.lists(["zzzz", "tumors"])


def test_a_download_at_once_has_the_new_list(page):
    page.paste(["pneumonia"])
    page.shows("pneumonia", PNEUMONIA)
    page.browser.execute_script(
        """mentions.value = "hypertension";
        mentions.dispatchEvent(new InputEvent("input"));
        document.getElementById("save-table").click();"""
    )
    file = page.downloads / "links.csv"
    page.until(lambda _: file.exists() and file.stat().st_size)
    assert file.read_text("utf-8").splitlines()[1].startswith(f"hypertension,{HYPERTENSION}")


def test_a_workbook_comes_back_with_its_ids(page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    sheet = book.create_sheet("Patients")
    for row in (["No.", "Illness", "Twice"], [1, "pneumonia", "=A2*2"], [2, "zzzz"], [3, "zzzz"]):
        sheet.append(row)
    book.save(tmp_path / "Études.xlsx")
    page.upload(tmp_path / "Études.xlsx")
    page.lists(["zzzz", "pneumonia"])
    page.choose("zzzz", "hypertension", "Hypertension")
    (tmp_path / "Études.xlsx").unlink()
    page.reload()
    page.wait("#file", "3 rows · 2 distinct names")

    linked = openpyxl.load_workbook(page.fetch("#save-table", "Études.linked.xlsx"))
    assert linked.sheetnames == ["Sheet", "Patients"]
    assert [(*row[:4], row[-1]) for row in linked["Patients"].values] == [
        ("No.", "Illness", "Twice", "concept_id", "corrected"),
        (1, "pneumonia", "=A2*2", PNEUMONIA, None),
        (2, "zzzz", None, HYPERTENSION, "yes"),
        (3, "zzzz", None, HYPERTENSION, "yes"),
    ]


def test_a_file_that_needs_an_encoding_says_so_and_takes_one(page, write):
    page.upload(write("old.csv", "id;diagnosis\r\né;pneumonia\r\n".encode("cp1252")))
    page.wait("#problem", "old.csv: not UTF-8")
    page.select("#encoding", "Windows (cp1252)")
    page.shows("pneumonia", PNEUMONIA)
    text = page.fetch("#save-table", "old.linked.csv").read_text("utf-8")
    assert text.startswith("\ufeffid;diagnosis;concept_id;") and f"é;pneumonia;{PNEUMONIA}" in text


def test_frequent_doubtful_names_come_first_in_50_000_rows(page):
    page.paste(["qqqq", *["Pneumonia"] * 49_000, *["zzzz"] * 900, *["Hypertension"] * 99])
    page.wait("#file", "50,000 rows · 4 distinct names")
    page.lists(["zzzz", "qqqq", "Pneumonia", "Hypertension"])
    page.shows("zzzz", "900", "No concept: ")
    page.wait("#progress", "49,099 of 50,000 rows")
    page.use("zzzz", "Confirm")
    page.wait("#progress", "49,999 of 50,000 rows sure or settled · 1 name settled")
    page.select("#order", "By mention")
    page.lists(["Hypertension", "Pneumonia", "qqqq", "zzzz"])
    page.wait("#search").send_keys("d0110")
    page.lists(["Pneumonia"])
    assert len(page.download("#save-table", "links.csv")) == 50_001
