"""Tables that the page sends, and gets back."""

from base64 import b64encode

import pytest

from nosolink.server.review import uploads


def file(name, text, **options):
    return {"name": name, "content": b64encode(text.encode()).decode(), **options}


def read(client, table):
    return client.post("/review/names", json={"table": table}).json()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('gout\n"wet\nlung"\n\n gout \n', [["gout", 2], ["wet\nlung", 1]]),
        ('"dry" eye\n5" mass\n', [['"dry" eye', 1], ['5" mass', 1]]),
        ('"gout\nasthma\n', [['"gout', 1], ["asthma", 1]]),
        ("Dermatitis, atopic\ngout; acute", [["Dermatitis, atopic", 1], ["gout; acute", 1]]),
        ("Id\tDiagnosis\n7\tzzzz\n", [["zzzz", 1]]),
        ("pneumonia\t7\ntumors\n", [["pneumonia", 1], ["tumors", 1]]),
        ("", []),
    ],
)
def test_pasted_text(client, text, names):
    assert read(client, {"text": text})["names"] == names


@pytest.mark.parametrize(("name", "mark"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("heading", ["Diagnosis", "What ails them"])
def test_a_file_comes_back_as_it_was_split(client, name, mark, heading):
    table = file(name, f"No.{mark}{heading}\n007{mark}pneumonia\n008{mark}tumors\n")
    found = read(client, table)
    assert (found["columns"], found["column"], found["warning"]) == (["No.", heading], 1, "")
    answer = client.post("/review/linked-table", json={"table": table})
    assert answer.headers["content-disposition"].endswith(f"a.linked{name[1:]}")
    assert answer.text.splitlines()[1].split(mark)[:3] == ["007", "pneumonia", "MESH:D011014"]


def test_a_disease_that_was_taken_for_the_header_is_pointed_out(client):
    text = "Pneumonia\ntumors\n"
    assert "“Pneumonia” was taken for the header" in read(client, file("a.csv", text))["warning"]
    assert len(read(client, file("a.csv", text, header_row=0))["names"]) == 2
    assert len(read(client, file("a.txt", text))["names"]) == 2


def test_a_faulty_row_is_named_on_the_page_and_in_no_log(client, caplog):
    table = file("a.csv", "id,diagnosis\n1,gout\n2,tumors\n3,gout,Mrs Quillfeather\n")
    assert read(client, table)["warning"].startswith("a.csv, line 4: more cells than columns")
    assert "more cells" in client.post("/review/linked-table", json={"table": table}).text
    assert "Quillfeather" not in caplog.text


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (file("a.csv", ""), "a.csv: is empty"),
        (file("a.xlsx", "no workbook"), "a.xlsx: not readable"),
        (file("a.pdf", "%PDF"), "a.pdf: cannot read .pdf"),
        (file("a.csv", "diagnosis\n" + "gout\n" * 51), "a.csv: over 50 rows"),
        ({"text": "gout\n" * 51}, "over 50 rows"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_own_name(client, monkeypatch, table, cause):
    monkeypatch.setattr(uploads, "ROW_LIMIT", 50)
    assert cause in read(client, table)["detail"]


def test_a_file_may_be_larger_than_other_requests(client):
    table = file("a.csv", "diagnosis,note\n" + f"gout,{'x' * 1000}\n" * 9000)
    assert read(client, table)["names"] == [["gout", 9000]]


def test_a_request_has_room_for_20_000_choices_but_not_for_any_number(client):
    def status(size):
        answer = {"ids": ["MESH:D011014"], "broader": False}
        choices = [{"mention": f"name {n}", "answer": answer} for n in range(size)]
        return client.post("/review/link", json={"mentions": ["a"], "choices": choices}).status_code

    assert (status(20_000), status(50_000)) == (200, 422)
