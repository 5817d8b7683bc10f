"""What `nosolink annotate` writes."""

import json
from xml.etree.ElementTree import fromstring

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nosolink.data.articles import read_documents

NOTE = "She has hypertension. No pneumonia."
TABLE = f'id,start,note\n007,=1+1,"{NOTE}"\n008,x,Feels well.\n009,y,\n'
AWKWARD = "Café 😀 <b>&\x1b[2J\x00|\tok.\r\nShe has breast\r\ncancer. No pneumonia."


def test_a_table_has_a_row_for_each_mention_and_keeps_the_rest(annotate, save, parse, caplog):
    rows = parse(annotate("-i", save("in.csv", TABLE)))
    columns = "id", "start", "start_2", "mention", "assertion", "concept_id"
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("007", "'=1+1", "8", "hypertension", "present", "MESH:D006973"),
        ("007", "'=1+1", "25", "pneumonia", "negated", "MESH:D011014"),
        ("008", "x", "", "", "", ""),
        ("009", "y", "", "", "", ""),
    ]
    assert not any(list(rows[2].values())[3:])
    assert caplog.messages == ["3 documents: 2 with no mention", "2 mentions: 1 present, 1 negated"]


def test_typed_tables(annotate, save, tmp_path):
    pq.write_table(pa.table({"n": [1, 2, 3], "text": [NOTE, None, NOTE]}), tmp_path / "in.parquet")
    annotate("-i", "in.parquet", "-o", "out.parquet")
    columns = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert (columns["n"], columns["start"]) == ([1, 1, 2, 3, 3], [8, 25, None, 8, 25])
    annotate("-i", save("in.csv", TABLE), "-o", "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["G"]] == ["assertion", "present", "negated", None, None]
    assert sheet["B2"].data_type == "s"
    annotate("-i", "out.xlsx", "--column", "note", "-o", "again.xlsx")
    assert openpyxl.load_workbook(tmp_path / "again.xlsx").active.max_row == 7


def test_jsonl_keeps_a_row_s_own_fields(annotate, save):
    row = json.loads(annotate("-i", save("in.jsonl", json.dumps({"text": NOTE, "annotations": 1}))))
    assert list(row) == ["text", "annotations", "annotations_2"]


def test_a_denied_disease_counts_in_no_group(annotate, caplog):
    annotate("She has breast cancer. No ovarian cancer.", "--roll-up", "MESH:D009369")
    assert caplog.messages[0] == "1 under Neoplasms (MESH:D009369)"


@pytest.mark.parametrize("output", ["out.pubtator", "out.xml"])
def test_articles_are_read_back_with_true_spans(annotate, save, tmp_path, output):
    rows = [{"id": "#a|b", "text": AWKWARD}, {"id": "c", "text": ""}]
    annotate(
        "-i", save("in.jsonl", "\n".join(map(json.dumps, rows))), "--id-column", "id", "-o", output
    )
    first, second = read_documents(tmp_path / output)
    assert (second.id, second.annotations) == ("c", ())
    assert first.mentions[-1].start == AWKWARD.index("pneumonia")
    assert all(first.text[m.start : m.end] == m.text and m.ids for m in first.mentions)


@pytest.mark.parametrize("output", ["out.pubtator", "out.xml"])
@pytest.mark.parametrize("format_", ["pubtator", "bioc"])
def test_other_annotations_are_kept(annotate, save, tmp_path, request, format_, output):
    annotate("-i", save("in.txt", request.getfixturevalue(format_)), "-o", output)
    first, _ = read_documents(tmp_path / output)
    assert [m.text for m in first.mentions][:3] == ["Wilson disease", "WD", "WD"]
    assert [a.ids for a in first.annotations if not a.is_disease] == [("MESH:D015032",)]
    assert all(first.text[a.start : a.end] == a.text for a in first.annotations)
    same = (format_ == "bioc") == (output == "out.xml")
    assert ("CID" in (tmp_path / output).read_text()) == same


@pytest.mark.parametrize("offset", [0, 4, 50, 10**11])
def test_bioc_spans_count_from_their_passage_s_offset(annotate, save, offset):
    passages = [(0, "Zinc"), (offset, "No pneumonia.")]
    body = "".join(f"<passage><offset>{n}</offset><text>{t}</text></passage>" for n, t in passages)
    path = save("in.xml", f"<collection><document><id>1</id>{body}</document></collection>")
    [found] = fromstring(annotate("-i", path)).findall(".//passage[2]/annotation")
    assert found.find("location").attrib == {"offset": str(offset + 3), "length": "9"}
    assert found.findtext("infon[@key='assertion']") == "negated"


def test_a_bioc_relation_stays_only_with_its_ends(annotate, save, bioc):
    relations = "".join(f'<relation id="to{n}"><node refid="{n}"/></relation>' for n in "02")
    bioc = bioc.replace('<relation id="R0">', f'{relations}<relation id="R0">')
    written = fromstring(
        annotate("-i", save("in.xml", bioc.replace('"30" length="2"', '"33" length="2"')))
    )
    assert [relation.get("id") for relation in written.iter("relation")] == ["to0", "R0"]


def test_highlighting_needs_no_colour_and_passes_no_controls(annotate):
    shown = annotate(AWKWARD, "Feels well.", "--top-k", 2, "--explain")
    assert "No [pneumonia: NEGATED]." in shown
    assert "(no disease found)" in shown
    assert shown.replace("\n", "").isprintable()


def test_html_escapes_text_and_names(annotate, save):
    page = annotate("-i", save("<i>.txt", AWKWARD), "--format", "html")
    assert "&lt;b&gt;&amp;" in page
    assert "&lt;i&gt;.txt" in page
    assert 'data-said="negated" title="Pneumonia (MESH:D011014)">pneumonia</mark>' in page
    assert "http:" not in page
