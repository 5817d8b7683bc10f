import json
from xml.etree.ElementTree import canonicalize

import pytest

from nosolink import NosolinkError
from nosolink.data.corpora import read_corpus


def test_pubtator_gets_its_disease_ids_and_no_other_change(link, save, pubtator):
    expected = (
        pubtator.replace("D000001,D000002", "MESH:D006527")
        .replace("D000001", "MESH:D006527")
        .replace("hypertension\tDisease", "hypertension\tDisease\tMESH:D006973")
        .replace("Disease\t-1", "Disease\tMESH:D011014")
        .replace("D000003", "-1")
    )
    assert link("-i", save("in.txt", pubtator)) == expected
    assert link("-i", save("in.txt", "\ufeff" + pubtator.replace("\n", "\r\n"))) == expected


def test_bioc_gets_its_disease_ids_and_no_other_change(link, save, bioc):
    added = '<annotation id="2"><infon key="identifier">MESH:D006527</infon>'
    expected = bioc.replace("D000001", "MESH:D006527").replace(">-<", ">MESH:D011014<")
    expected = expected.replace('<annotation id="2">', added)
    written = link("-i", save("in.xml", bioc))
    options = {"strip_text": True, "with_comments": True}
    assert canonicalize(written, **options) == canonicalize(expected, **options)


def test_articles_as_rows_say_where_each_mention_is(link, save, bioc):
    rows = map(json.loads, link("-i", save("in.xml", bioc), "--format", "jsonl").splitlines())
    assert [(r["article"], r["start"], r["end"], r["text"], *r["ids"]) for r in rows] == [
        ("1", 0, 14, "Wilson disease", "MESH:D006527"),
        ("1", 30, 32, "WD", "MESH:D006527"),
        ("2", 0, 9, "Pneumonia", "MESH:D011014"),
    ]


def test_what_is_over_a_limit_costs_no_other_mention(link, save, pubtator, parse, caplog):
    saved = pubtator.replace("\tWD\t", f"\t{'W' * 1001}\t").replace("2|a|", "2|a|" + "x" * 10**6)
    rows = parse(link("-i", save("in.txt", saved), "--format", "csv"))
    assert [row["concept_id"] for row in rows] == ["MESH:D006527", "", "MESH:D006973", "", ""]
    assert [row["error"][:9] for row in rows] == ["", "a mention", "", "a context", "a context"]
    assert "article 1 at 30" in caplog.messages[0]


def test_a_folder_gives_one_table_or_a_folder(link, save, tmp_path, pubtator, bioc, parse, caplog):
    files = [save("in/a.txt", pubtator), save("in/more/b.xml", bioc)]
    save("in/README", "About these")
    rows = parse(link("-i", "in"), delimiter="\t")
    assert [row["file"] for row in rows] == ["a.txt"] * 5 + ["more/b.xml"] * 3
    assert "skipped README" in caplog.text
    link("-i", "in", "-o", "out")
    for file in files:
        assert (tmp_path / "out" / file.relative_to(tmp_path / "in")).read_text() == link(
            "-i", file
        )
    assert read_corpus(tmp_path / "in") == read_corpus(*files)
    for output, message in [("out", "already exists"), ("in/a.txt", "inside the input folder")]:
        with pytest.raises(NosolinkError, match=message):
            link("-i", "in", "-o", output)


def test_a_corpus_may_join_ids_with_commas(save, pubtator):
    first, _ = read_corpus(save("in.txt", pubtator))
    assert first.mentions[1].ids == ("MESH:D000001", "MESH:D000002")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.txt", "1|t|Flu\n1\t0\tx\tFlu\tDisease\n", "in.txt, line 2: expected id, start"),
        ("in.txt", "1|t|Flu\n2\t0\t3\tFlu\tDisease\n", "line 2: an annotation of article 2"),
        ("in.pubtator", "flu\n", "line 1: not PubTator"),
        ("in.pubtator", "", "holds no PubTator"),
        ("in.xml", "<collection>\n<document>", "not BioC XML .*line 2"),
        ("in.xml", "<html/>", "expected a <collection>"),
        ("in.xml", "<collection/>", "holds no BioC"),
        (
            "in.xml",
            "<collection><document><id>7</id><annotation><location/></annotation></document>"
            "</collection>",
            "document 7",
        ),
    ],
)
def test_a_malformed_file_is_named_with_the_place(link, save, name, content, message):
    with pytest.raises(NosolinkError, match=message):
        link("-i", save(name, content))


def test_bc5cdr_is_the_same_corpus_in_either_format(data):
    folder = data / "bc5cdr"
    pair = (read_corpus(folder / f"CDR_TestSet.{end}") for end in ("BioC.xml", "PubTator.txt"))
    bioc, pubtator = (
        [(d.id, d.text, [(m.start, m.end, m.ids) for m in d.mentions]) for d in documents]
        for documents in pair
    )
    assert sum(a != b for a, b in zip(bioc, pubtator, strict=True)) == 0


def test_articles_without_a_disease_are_an_error_and_leave_nothing(link, save, bioc, capsys):
    chemical = "1|t|Zinc\n1\t0\t4\tZinc\tChemical\n"
    plain = save("in/plain.txt", "1|t|Wilson disease\n1|a|It is rare.\n")
    others = [save("in/a.txt", chemical), save("in/b.xml", bioc.replace(">Disease<", ">Gene<"))]
    for path in (plain, *others, plain.parent):
        for output in ([], ["-o", "out"]):
            with pytest.raises(NosolinkError, match="no disease is annotated") as error:
                link("-i", path, *output)
            assert ("only 'Chemical'" in str(error.value)) == (path != plain)
    assert not capsys.readouterr().out
    assert list(plain.parents[1].iterdir()) == [plain.parent]


def test_a_folder_may_have_some_files_without_a_disease(link, save, tmp_path, pubtator):
    save("in/a.txt", "1|t|Zinc\n")
    save("in/b.txt", pubtator)
    link("-i", "in", "-o", "out")
    assert (tmp_path / "out/a.txt").read_text() == "1|t|Zinc\n"
