"""What `nosolink annotate` reads."""

import gzip
import json

import pytest

from nosolink import NosolinkError
from nosolink.formats import stream

NOTE = "Café 😀 visit.\r\nShe has hypertension.\rNo pneumonia.\n"
PUBMED = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>
<ArticleTitle>A patient with no hypertension</ArticleTitle>
<Abstract><AbstractText>Pneumonia was <i>severe</i>.</AbstractText></Abstract>
</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"""


@pytest.fixture
def documents(annotate):
    def documents(*arguments):
        return list(map(json.loads, annotate(*arguments, "--format", "jsonl").splitlines()))

    return documents


def said(document):
    return [
        (document["text"][a["start"] : a["end"]], a["assertion"]) for a in document["annotations"]
    ]


def test_a_file_is_one_document_with_its_own_line_ends(documents, save, tiny):
    found = [a.to_dict() for a in tiny.annotate(NOTE)]
    for name, content in [
        ("a.txt", NOTE),
        ("a.txt", "\ufeff" + NOTE),
        ("a.txt.gz", gzip.compress(NOTE.encode())),
    ]:
        [document] = documents("-i", save(name, content))
        assert document == {"document": "a", "text": NOTE, "annotations": found}
    assert said(document) == [("hypertension", "present"), ("pneumonia", "negated")]


def test_standard_input(run, tiny_folder):
    done = run("annotate", "--index", tiny_folder, input="She has hypertension, I think, ok.\n")
    assert "\t8\t20\thypertension\t" in done.stdout


def test_a_document_a_line_however_they_are_batched(documents, save, monkeypatch):
    path = save("a.txt", "She has hypertension.\r\n\r\nNo pneumonia.\r\n")
    read = documents("-i", path, "--lines")
    assert [(d["document"], len(d["annotations"])) for d in read] == [("1", 1), ("2", 0), ("3", 1)]
    monkeypatch.setattr(stream, "_BATCH", 1)
    assert documents("-i", path, "--lines") == read


def test_a_title_does_not_run_on_into_its_abstract(documents, save):
    [document] = documents("-i", save("a.xml", PUBMED))
    assert said(document) == [("hypertension", "negated"), ("Pneumonia", "present")]


def test_a_folder_loses_no_file_to_a_bad_one(annotate, documents, save, pubtator, caplog, tmp_path):
    files = {"a.txt": NOTE, "b.txt": b"caf\xe9", "c.txt": "x " * 500_001, "d/e.xml": PUBMED}
    for name, content in (files | {"f.txt": pubtator, "g.ann": "T1"}).items():
        save(f"in/{name}", content)
    read = documents("-i", "in")
    assert [d["file"] for d in read] == [*files, "f.txt", "f.txt"]
    assert "not UTF-8" in read[1]["error"]
    assert "over the limit of 1,000,000" in read[2]["error"]
    assert "skipped g.ann" in caplog.text
    assert "6 documents: 2 refused" in caplog.text
    annotate("-i", "in", "-o", "out")
    assert (tmp_path / "out/f.txt").read_text() == annotate("-i", "in/f.txt")
    assert json.loads((tmp_path / "out/a.txt.jsonl").read_text())["text"] == NOTE


def test_a_long_cell_costs_no_other_row(annotate, save, parse, caplog):
    path = save("a.csv", f"id,note\n1,{'x' * 1_000_001}\n2,She has pneumonia.\n")
    first, second = parse(annotate("-i", path))
    assert "over the limit" in first["error"]
    assert second["concept_id"] == "MESH:D011014"
    assert "a.csv, line 2" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.txt"], "looks like a file"),
        (["flu", "--lines"], "need --input"),
        (["flu", "-i", "a.txt"], "not both"),
        (["-i", "long.txt"], "over the limit of 1,000,000 characters.*--lines"),
        (["-i", "a.txt", "-o", "a.txt", "--force"], "is the input"),
        (["-i", "a.txt", "-o", "long.txt"], "--force replaces it"),
        (["-i", "a.txt", "-o", "b.sssom.tsv"], "no place for spans"),
        (["-i", "a.txt", "-o", "b.html", "--explain"], "no place for --explain"),
        (["-i", "a.csv"], "no column 'text'.*--column"),
    ],
)
def test_refusals(annotate, save, arguments, message):
    save("a.txt", NOTE)
    save("a.csv", "id,story\n1,flu\n")
    save("long.txt", "x" * 1_000_001)
    with pytest.raises(NosolinkError, match=message):
        annotate(*arguments)


@pytest.mark.parametrize("content", [PUBMED, "1|t|Gout\n1|a|It hurts.\n"])
def test_link_suggests_annotate_for_articles_without_spans(link, save, content):
    with pytest.raises(NosolinkError, match="nosolink annotate"):
        link("-i", save("a.txt", content))
