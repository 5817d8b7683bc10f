import json

import pytest

from nosolink import NosolinkError


def test_the_table_shows_the_answer_and_then_further_candidates(link):
    header, answer, *others = link("Wilson's disease", "--top-k", 3).splitlines()
    assert header.split() == ["mention", "id", "name", "confidence", "matched", "score"]
    assert answer.startswith("Wilson's disease  MESH:D006527  Hepatolenticular Degeneration")
    assert [line.index("MESH:") for line in others] == [header.index("id ")] * 2


def test_the_table_does_not_pass_control_characters_to_a_terminal(link):
    assert "\x1b" not in link("\x1b[2Jpneumonia")


def test_a_jsonl_row_is_the_link(link, tiny):
    texts, context = ["WD", "", "?!", "肺炎", "\udcff"], "Wilson disease (WD)"
    output = link(*texts, "--context", context, "--top-k", 2, "--format", "jsonl")
    rows = list(map(json.loads, output.splitlines()))
    assert rows == [tiny.link(text, context=context, top_k=2).to_dict() for text in texts]
    assert [row["ids"] for row in rows] == [["MESH:D006527"], [], [], [], []]


@pytest.mark.parametrize(
    ("option", "count"), [(["--branch", "MESH:D009369"], 3), (["--prefix", "MESH:D006"], 2)]
)
def test_a_search_can_be_limited(link, option, count):
    row = json.loads(link("pneumonia", *option, "--top-k", 9, "--format", "jsonl"))
    assert len(row["candidates"]) == count


def test_text_gives_a_result_for_every_line(link, save, parse, caplog):
    path = save("names.txt", "\ufeffpneumonia\r\n\r\nDermatitis, Atopic")
    rows = parse(link("-i", path), delimiter="\t")
    assert [row["concept_id"] for row in rows] == ["MESH:D011014", "", "MESH:D003876"]
    assert caplog.messages == ["Reasons: 1 blank", "2 linked, 1 abstained"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["flu", "x" * 1001], "argument 2: a mention of 1,001 characters"),
        (["flu", "-i", "a.txt"], "not both"),
        (["a.txt"], "give --input"),
        (["flu", "--column", "x"], "need --input"),
        (["flu", "--threshold", "2"], "probability"),
        (["flu", "--to", "SNOMED"], "the prefixes that work are: MESH, MONDO, OMIM"),
        (["flu", "--prefix", "MONDO"], "ids start with MESH"),
        (["flu", "--roll-up", "MESH:D1"], "no concept has the id"),
        (["flu", "--explain", "-o", "out.csv"], "csv has no place for --explain"),
        (["flu", "--explain", "--format", "sssom"], "give --format jsonl or table"),
        (["flu", "-o", "out.pubtator"], "needs a pubtator file"),
        (["flu", "-o", "out.xls"], "give --format"),
        (["flu", "-o", "out.xlsx.gz"], "compressed already"),
        (["flu", "-o", "."], "could not write"),
        (["-i", "missing.csv"], "missing.csv: No such file"),
        (["-i", "a.txt", "--encoding", "klingon"], "not a known text encoding"),
        (["-i", "a.txt", "--sheet", "x"], "no sheets"),
        (["-i", "a.txt", "-o", "a.txt"], "is the input"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(link, save, tmp_path, capsys, arguments, message):
    path = save("a.txt", "flu\n")
    with pytest.raises(NosolinkError, match=message):
        link(*arguments)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "flu\n"
    assert not capsys.readouterr().out
