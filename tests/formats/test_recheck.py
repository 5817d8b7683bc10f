"""`nosolink recheck`, from one release of a small vocabulary to the next."""

import json
import re

import pytest
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

from nosolink import Concept, Linker
from nosolink.data.corrections import read_corrections

OLD = [
    Concept("L:1", ["gout", "podagra"]),
    Concept("L:2", ["asthma", "wheezy chest"]),
    Concept("L:3", ["mumps"]),
    Concept("L:4", ["acne"]),
    Concept("L:5", ["atopic dermatitis"]),
]
NEW = [
    Concept("L:1", ["gout"]),
    Concept("L:4", ["acne"]),
    Concept("L:5", ["atopic dermatitis"]),
    Concept("L:6", ["asthma"], replaces=["L:2"]),
    Concept("L:7", ["podagra"]),
    Concept("L:8", ["zika fever"]),
    Concept("L:9", ["rosacea"]),
]
FIXES = "mention,concept_id\nspots,L:4\npuffs,L:2\nswelling,L:3\nrosacea,L:4\nzinc,\n"
MENTIONS = "gout podagra asthma mumps spots puffs swelling rosacea zinc AD gout"
CHANGES = {
    "podagra": ("changed", "", "L:1", "L:7", "updated"),
    "asthma": ("replaced", "", "L:2", "L:6", "updated"),
    "wheezy chest": ("replaced", "", "L:2", "L:6", "updated"),
    "mumps": ("gone", "", "L:3", "", "updated"),
    "zika fever": ("now linked", "", "", "L:8", "updated"),
    "puffs": ("replaced", "yes", "L:2", "L:6", "updated"),
    "swelling": ("gone", "yes", "L:3", "", "kept"),
    "rosacea": ("changed", "yes", "L:4", "L:9", "kept"),
}


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("releases")
    for name, concepts in {"old": OLD, "new": NEW}.items():
        Linker.build(concepts).save(folder / name)
    return folder


@pytest.fixture
def earlier(command, indexes, write, tmp_path):
    """Links the mentions by the old release into a file of this name."""

    def earlier(name):
        texts = [*MENTIONS.split(), "wheezy chest", "zika fever"]
        rows = "".join(f"{n},{text},atopic dermatitis (AD)\n" for n, text in enumerate(texts))
        table = write("in.csv", f"n,diagnosis,around\n{rows}")
        options = ["--corrections", write("fixes.csv", FIXES), "--context-column", "around"]
        command("link", "-i", table, "--index", indexes / "old", *options, "-o", tmp_path / name)
        return tmp_path / name

    return earlier


@pytest.fixture
def recheck(command, indexes, parse):
    def recheck(path, *options, index="new"):
        status, out, _ = command("recheck", path, "--index", indexes / index, *options)
        assert status == 0
        shown = ("change", "reviewed", "previous_id", "concept_id", "action")
        return {row["mention"]: tuple(map(row.get, shown)) for row in parse(out, delimiter="\t")}

    return recheck


@pytest.mark.parametrize("format_", ["csv", "tsv", "xlsx", "parquet", "jsonl"])
def test_each_kind_of_change_is_listed(earlier, recheck, format_):
    path = earlier(f"links.{format_}")
    before = path.read_bytes()
    assert recheck(path, "--context-column", "around") == CHANGES
    assert path.read_bytes() == before


def test_a_table_is_brought_up_to_date(earlier, recheck, parse, tmp_path):
    path, output = earlier("links.csv"), tmp_path / "now.csv"
    assert recheck(path, "-o", output) == CHANGES  # "AD" stays, though its context was not given
    for old, new in zip(parse(path.read_text()), parse(output.read_text()), strict=True):
        change, _, previous, id_, action = CHANGES.get(old["diagnosis"], [""] * 5)
        assert (new.pop("change"), new.pop("previous_id")) == (change, previous)
        assert (new["n"], new["corrected"]) == (old["n"], old["corrected"])
        assert new["concept_id"] == id_ if action == "updated" else new == old
        assert (new["concept_name"] == "asthma") == (new["concept_id"] == "L:6")
    assert recheck(output).keys() == {"swelling", "rosacea", "wheezy chest"}


def test_the_columns_may_have_been_moved(earlier, recheck, parse, write, tmp_path):
    path = earlier("links.csv")
    lines = (",".join(line.split(",")[::-1]) for line in path.read_text().splitlines())
    for table in (path, write("moved.csv", "\n".join(lines))):
        options = ["--context-column", "around", "-o", tmp_path / f"new-{table.name}"]
        assert recheck(table, *options) == CHANGES
    usual, moved = (parse((tmp_path / f"new-{n}.csv").read_text()) for n in ("links", "moved"))
    assert moved == usual


def test_jsonl_is_brought_up_to_date(earlier, recheck, tmp_path):
    recheck(earlier("links.jsonl"), "--context-column", "around", "-o", tmp_path / "now.jsonl")
    rows = map(json.loads, (tmp_path / "now.jsonl").read_text().splitlines())
    found = {row["diagnosis"]: (row["ids"], [part["id"] for part in row["parts"]]) for row in rows}
    assert found["podagra"] == (["L:7"], ["L:7"])
    assert found["puffs"] == (["L:6"], ["L:6"])
    assert found["swelling"] == (["L:3"], ["L:3"])


def test_sssom_keeps_what_its_curators_added(earlier, recheck, tmp_path):
    path, output = earlier("links.sssom.tsv"), tmp_path / "now.sssom.tsv"
    assert recheck(path, index="old") == {}
    text = path.read_text().replace("w3id.org/sssom/license/unspecified", "ward.test/terms")
    text = re.sub(r'"mention": ".*"', '"mention": "https://example.org/mention/"', text)
    lines = [line if line[0] == "#" else f"{line}\tcomment" for line in text.splitlines()]
    path.write_text("\n".join(lines))

    assert recheck(path, "-o", output) == {k: v for k, v in CHANGES.items() if k != "zika fever"}
    assert "example.org" not in output.read_text()
    validate(now := parse_sssom_table(output))
    assert now.metadata["license"] == "https://ward.test/terms"
    rows = {row["subject_label"]: row for row in now.df.to_dict("records")}
    assert "mumps" not in rows
    assert [rows[text]["object_id"] for text in ("podagra", "AD")] == ["L:7", "L:5"]
    assert [rows[text]["comment"] for text in ("gout", "puffs", "podagra")] == [
        *["comment"] * 2,
        "",
    ]
    reviewed = {c.mention: c.ids for c in read_corrections(path)} | {"puffs": ("L:6",)}
    assert {c.mention: c.ids for c in read_corrections(output)} == reviewed


def test_every_row_of_a_file_of_corrections_is_reviewed(recheck, write, tmp_path):
    path, output = write("fixes.csv", f"{FIXES}both,L:3|L:2\nzika fever,\n"), tmp_path / "now.csv"
    found = recheck(path, "-o", output)
    assert found.keys() == {"puffs", "swelling", "rosacea", "both", "zika fever"}
    assert found["zika fever"] == ("now linked", "yes", "", "L:8", "kept")
    now = {c.mention: c.ids for c in read_corrections(output)}
    assert (now["both"], now["zika fever"], now["rosacea"]) == (("L:3", "L:6"), (), ("L:4",))


def test_later_corrections_answer_for_rows_that_nobody_reviewed(earlier, recheck, write):
    found = recheck(earlier("a.csv"), "--corrections", write("b.csv", "mention,id\nAD,\nspots,\n"))
    assert found["AD"] == ("now refused", "", "L:5", "", "updated")
    assert found["spots"] == ("now refused", "yes", "L:4", "", "kept")


def test_the_id_space_is_that_of_the_mapping(command, write):
    path = write("links.csv", "text,concept_id,confidence\nWilson disease,DOID:893,0.9\n")
    assert command("recheck", path)[2] == "1 unchanged\n"
    assert "replaced\t\tDOID:893\tMONDO:0010200" in command("recheck", path, "--to", "MONDO")[1]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b\n1,2\n", [], "no column"),
        ("dx,concept_id,confidence\ngout,L:1,1\n", [], "choose with --column"),
        ("mention,id\ngout,L:1,2\n", [], "line 2: more cells"),
        ("mention,id\ngout,L:1\n", ["-o", "now.xlsx"], "written as csv or tsv or jsonl"),
        ("mention,id\ngout,L:1\n", ["-o", "links.csv", "--force"], "is the input"),
    ],
)
def test_a_fault_is_named(command, write, monkeypatch, tmp_path, text, options, message):
    monkeypatch.chdir(tmp_path)
    assert message in command("recheck", write("links.csv", text), *options)[0]
