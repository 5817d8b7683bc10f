"""Reasons, assertions, id spaces, roll-ups and explanations, in each output."""

import json
from dataclasses import replace

import openpyxl
import pyarrow.parquet as pq
import pytest

from nosolink import Linker

RELEASED = ["concept_id", "concept_name", "confidence", "matched_name", "xrefs", "error"]
DETAILS = ["reason", "assertion", "relation", "qualifiers", "excluded"]


@pytest.fixture
def read_back(parse):
    def read_back(path):
        if path.suffix == ".parquet":
            return pq.read_table(path).to_pylist()
        if path.suffix == ".xlsx":
            header, *rows = openpyxl.load_workbook(path).active.values
            return [dict(zip(header, row, strict=True)) for row in rows]
        return parse(path.read_text(), delimiter="," if path.suffix == ".csv" else "\t")

    return read_back


@pytest.fixture
def workbook(tmp_path):
    def workbook(texts):
        book = openpyxl.Workbook()
        for text in ["text", *texts]:
            book.active.append([text])
        book.save(tmp_path / "in.xlsx")
        return "-i", "in.xlsx"

    return workbook


@pytest.mark.parametrize("format_", ["csv", "tsv", "parquet", "xlsx", "workbook.xlsx"])
def test_the_details_follow_the_released_columns(
    link, read_texts, read_back, workbook, tmp_path, format_
):
    given = workbook(read_texts) if "workbook" in format_ else read_texts
    link(*given, "-o", output := tmp_path / f"out.{format_}")
    rows = read_back(output)
    assert list(rows[0]) == ["text", *RELEASED, *DETAILS]
    assert [[row[name] or "" for name in DETAILS] for row in rows] == [
        ["", "present|uncertain", "broader|exact", "stage iv; left|", "MESH:D006973"],
        ["negated", "negated", "", "", "MESH:D011014"],
        ["placeholder", "", "", "", ""],
    ]
    assert not rows[1]["concept_id"]


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "workbook.xlsx"])
def test_a_qualifier_is_no_formula(link, read_links, workbook, monkeypatch, tmp_path, output):
    [first, *_] = read_links.values()
    odd = replace(first, parts=(replace(first.parts[0], qualifiers=("=1+1",)),))
    monkeypatch.setattr(Linker, "link_many", lambda *_, **__: [odd])
    link(*(workbook(["x"]) if "workbook" in output else ["x"]), "-o", output)
    if output == "out.csv":
        assert ",'=1+1," in (tmp_path / output).read_text()
    else:
        cells = openpyxl.load_workbook(output).active[2]
        assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]


def test_a_reason_of_the_users_own_renames_no_other_column(link, save, parse):
    link("-i", save("in.csv", "Reason,text\ncough,pneumonia\n"), "-o", "out.csv")
    [row] = parse(link("-i", "out.csv"))
    once = [*RELEASED, "reason_2", *DETAILS[1:]]
    twice = [*(f"{name}_2" for name in RELEASED), "reason_3", *(f"{n}_2" for n in DETAILS[1:])]
    assert list(row) == ["Reason", "text", *once, *twice]


def test_jsonl_has_every_field(link, read_texts, read_links):
    rows = link(*read_texts, "--format", "jsonl").splitlines()
    assert list(map(json.loads, rows)) == [each.to_dict() for each in read_links.values()]


def test_the_terminal_shows_what_is_unusual(link, read_texts):
    header, *lines = link(*read_texts, "--top-k", 2).splitlines()
    name, note = slice(header.index("name"), header.index("confidence")), header.index("note")
    assert [(line[name].strip(), line[note:]) for line in lines] == [
        ("Breast Neoplasms", "broader; qualifiers: stage iv, left"),
        ("Pneumonia", "uncertain"),
        ("(family history)", "excluded: Hypertension (MESH:D006973)"),
        ("(negated)", "excluded: Pneumonia (MESH:D011014)"),
        ("(placeholder)", ""),
    ]


def test_the_closing_count_gives_the_reasons(link, save, read_texts, caplog):
    link("-i", save("in.txt", "\n".join(read_texts + read_texts[1:2])), "--input-format", "text")
    assert caplog.messages == ["Reasons: 2 negated, 1 placeholder", "1 linked, 3 abstained"]


def test_articles_get_no_id_for_a_span_that_denies_it(link, save, read_links, monkeypatch):
    monkeypatch.setattr(Linker, "link_documents", lambda *_, **__: [[read_links["no pneumonia"]]])
    path = save("in.pubtator", "1|t|no pneumonia\n1|a|\n1\t0\t12\tno pneumonia\tDisease\tD1\n")
    assert "no pneumonia\tDisease\t-1\n" in link("-i", path)


def test_answers_are_mapped(link, parse):
    rows = parse(link("Wilson disease", "pneumonia", "--to", "mondo", "--format", "csv"))
    found = [(row["concept_id"], row["relation"], row["reason"]) for row in rows]
    assert found == [("MONDO:0010200", "exact", ""), ("", "", "no mapping")]


def test_a_roll_up_adds_columns_and_counts_rows(link, save, parse, caplog):
    path = save("in.csv", "text\nbreast cancer\nbreast cancer\npneumonia\nhypertension\n?\n")
    groups = "--roll-up", "MESH:D009369", "--roll-up", "D011014"
    rows = parse(link("-i", path, *groups))
    assert [row["roll_up"] for row in rows] == [*["MESH:D009369"] * 2, "MESH:D011014", "", ""]
    assert rows[0]["roll_up_name"] == "Neoplasms"
    assert caplog.messages[:3] == [
        "2 under Neoplasms (MESH:D009369)",
        "1 under Pneumonia (MESH:D011014)",
        "1 under none of the groups",
    ]
    assert "under Neoplasms" in link("breast cancer", *groups)
    row = json.loads(link("breast cancer", *groups, "--format", "jsonl"))
    assert row["roll_up"] == [{"id": "MESH:D009369", "name": "Neoplasms"}]


def test_an_explanation_shows_the_route_and_the_evidence(link, save, tiny):
    explanation = tiny.link("pnuemonia", explain=True).explanation
    lines = [line.strip() for line in link("pnuemonia", "", "--explain").splitlines()]
    assert set(explanation.route) <= set(lines)
    assert "#1 MESH:D011014 Pneumonia, matched as 'Pneumonia'" in lines
    scores = [f"{each.evidence['score']:.2f}" for each in explanation.candidates]
    assert ["score", *scores] in [line.split() for line in lines]
    assert explanation.route[0] in link("-i", save("in.csv", "text\npnuemonia\n"), "--explain")
    assert "\x1b" not in link("\x1b[2Jpneumonia", "--explain")


def test_an_explanation_in_jsonl_leaves_the_rows_own(link, save, tiny):
    explanation = tiny.link("pnuemonia", explain=True).explanation.to_dict()
    row = json.loads(link("pnuemonia", "--explain", "--format", "jsonl"))
    assert row["explanation"] == explanation
    path = save("in.jsonl", '{"text": "pnuemonia", "explanation": "mine"}\n')
    row = json.loads(link("-i", path, "--explain"))
    assert (row["explanation"], row["explanation_2"]) == ("mine", explanation)
