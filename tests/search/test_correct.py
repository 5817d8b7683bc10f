"""Corrections, from a file or in an index."""

import csv
import json
import pickle

import openpyxl
import pytest

from nosolink import Concept, Linker, NosolinkError, add_to_index

WILSON, BREAST, OVARY = "MESH:D006527", "MESH:D001943", "MESH:D010051"
ECZEMA, ALZHEIMER, CANCER = "MESH:D003876", "MESH:D000544", "MESH:D009369"


@pytest.fixture(params=["file", "extend", "add"])
def corrected(request, tiny, write, tmp_path):
    """Makes a linker with some corrections, in each way that there is."""

    def corrected(fixes):
        if request.param == "extend":
            return tiny.extend(corrections={text: ids.split() for text, ids in fixes.items()})
        tiny.save(tmp_path / "index")
        if request.param == "add":
            add_to_index(tmp_path / "index", (), {text: ids.split() for text, ids in fixes.items()})
            return Linker.load(tmp_path / "index")
        lines = "".join(f"{text},{'|'.join(ids.split())}\n" for text, ids in fixes.items())
        path = write("fixes.csv", f"mention,concept_id\n{lines}")
        return Linker.load(tmp_path / "index", corrections=path)

    return corrected


def test_a_correction_says_what_it_says_and_no_more(corrected, tiny):
    fixes = {"HER2+": BREAST, "HER2-": OVARY, "HIV+": WILSON, "DVT/PE": f"{BREAST} {ECZEMA}"}
    linker = corrected(fixes | {"atypical": WILSON})
    assert [" ".join(link.ids) for link in linker.link_many(fixes)] == list(fixes.values())
    others = ["HER2", "HIV-", "HIV", "DVT", "PE", "DVT PE", "a typical", "no HIV+"]
    assert linker.link_many(others, top_k=3) == tiny.link_many(others, top_k=3)


def test_spacing_and_case_count_only_where_two_corrections_differ_by_them(corrected):
    fixes = {"MS": WILSON, "ms": "", "DVT/PE": BREAST, "Gout": OVARY, "gout": OVARY}
    linker = corrected(fixes | {"Ménière's ear": ECZEMA})
    expected = {
        " MS ": [WILSON],
        "ms": [],
        "dvt / pe": [BREAST],
        "GOUT": [OVARY],
        "ME\u0301NIÈRE\u2019S\u00a0 EAR": [ECZEMA],
    }
    links = linker.link_many(expected)
    assert [link.ids for link in links] == list(expected.values())
    assert all(link.corrected for link in links)
    assert not linker.link("Ms").corrected


def test_no_concept_holds_at_every_threshold(corrected):
    link = corrected({"pneumonia": ""}).link("Pneumonia", threshold=0, explain=True)
    assert (link.ids, link.reason, link.to_dict()["corrected"]) == ([], "corrected", True)
    assert link.explanation.route[0].startswith("correct: 'pneumonia' is no concept")


def test_a_correction_is_not_read_and_comes_first_among_the_candidates(corrected):
    linker = corrected({"no breast cancer": f"{OVARY} 277900"})
    link = linker.link("No breast cancer", top_k=4, threshold=1)
    assert (link.ids, link.confidence, link.excluded) == ([OVARY, WILSON], 1, ())
    assert [found.id for found in link.candidates[:3]] == [OVARY, WILSON, BREAST]
    [part] = linker.link("no breast cancer", single=True).parts
    assert (part.candidate.id, part.relation) == (OVARY, "broader")


def test_a_suspected_disease_stays_suspected(corrected):
    fixes = {"possible breast cancer": BREAST, "?zzz": OVARY}
    fixes["Wilson disease; possible breast cancer"] = f"{WILSON} {BREAST}"
    links = corrected(fixes).link_many(fixes)
    assert all(link.corrected for link in links)
    assertions = [[part.assertion for part in link.parts] for link in links]
    assert assertions == [["uncertain"], ["uncertain"], ["present", "uncertain"]]


def test_a_confirmed_answer_keeps_what_was_read(tiny):
    text = "stage IV breast cancer, no ovarian cancer"
    link = tiny.with_corrections({text: BREAST}).link(text)
    assert (link.corrected, link.parts[0].qualifiers) == (True, ("stage iv",))
    assert [part.candidate.id for part in link.excluded] == [OVARY]
    assert tiny.with_corrections({text: OVARY}).link(text).excluded == ()


def test_a_defined_short_form_follows_its_long_form(corrected):
    linker, context = corrected({"AD": ALZHEIMER, "atopic dermatitis": WILSON}), "{} (AD) is rare."
    link = linker.link("AD", context=context.format("Atopic dermatitis"))
    assert (link.ids, link.corrected) == ([WILSON], False)
    assert linker.link("AD", context="AD is rare.").ids == [ALZHEIMER]


def test_copies_and_parts_keep_the_corrections(corrected):
    linker = corrected({"lump": f"{WILSON} {OVARY}", "breast cancer": WILSON, "tumors": ""})
    cancers = linker.restrict(branch=CANCER)
    for part in (cancers, pickle.loads(pickle.dumps(cancers))):
        links = part.link_many(["lump", "breast cancer", "tumors"])
        assert [link.ids or link.reason for link in links] == [
            [OVARY],
            "no good match",
            "corrected",
        ]
    grown = linker.extend([Concept("A:1", ["gout"])], {"lump": "A:1"})
    for copy in (grown, pickle.loads(pickle.dumps(grown))):
        assert [link.ids for link in copy.link_many(["lump", "tumors"])] == [["A:1"], []]


def test_a_changed_file_takes_the_place_of_the_old_and_lies_over_the_index(tiny, write):
    stored = tiny.extend(corrections={"lump": BREAST})
    first = stored.with_corrections(write("a.csv", f"mention,id\nlump,{OVARY}\npneumonia,\n"))
    second = first.with_corrections(write("a.csv", "mention,id\n"))
    assert [link.ids for link in first.link_many(["lump", "pneumonia"])] == [[OVARY], []]
    assert second.link_many(["lump", "pneumonia"]) == stored.link_many(["lump", "pneumonia"])
    assert pickle.loads(pickle.dumps(first)).link("lump").ids == [OVARY]
    assert second.index is stored.index


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (f"a,{BREAST}\nb,\na ,{OVARY}", rf"{BREAST} \(.*line 2\) and {OVARY} \(.*line 4\)"),
        (f"a,\na,{OVARY}", r"no concept \(.*line 2\) and .*line 3"),
        ("a,X:9", "line 2: no concept has the id 'X:9'"),
        (f",{OVARY}", "line 2: no mention"),
    ],
)
def test_a_fault_names_its_rows(tiny, write, lines, message):
    with pytest.raises(NosolinkError, match=message):
        tiny.with_corrections(write("fixes.csv", f"mention,id\n{lines}\n"))


def test_rows_that_name_one_concept_in_two_ways_agree(tiny, write):
    path = write("fixes.csv", f"mention,id\na,{WILSON}\na,omim:277900\n")
    assert tiny.with_corrections(path).link("a").ids == [WILSON]


def test_ids_are_mapped_and_old_ones_find_their_successors():
    concepts = [
        Concept("L:1", ["joint disease"], xrefs=["X:1", "X:3"]),
        Concept("L:2", ["gout"], parents=["L:1"], replaces=["L:0"]),
        Concept("L:3", ["acne"]),
        Concept("L:4", ["rheumatism"], xrefs=["X:3"]),
    ]
    fixes = {"toe": "L:0", "knee": "x:3", "spots": "L:3", "zinc": None}
    linker = Linker(Linker.build(concepts).index, to="X", roll_up="L:1").with_corrections(fixes)
    toe, knee, spots, zinc = linker.link_many(fixes)
    assert (toe.ids, toe.parts[0].relation, toe.roll_up[0].id) == (["X:1"], "broader", "L:1")
    assert (knee.ids, knee.parts[0].text) == (["X:3"], "knee")
    assert (spots.reason, spots.candidates[0].id, zinc.reason) == ("no mapping", "L:3", "corrected")


def test_one_file_serves_every_built_in_id_space(builtin):
    fixes = {"a": WILSON, "b": "MONDO:0010200", "c": "ICD10CM:I10", "d": "MESH:D004195"}
    expected = {
        None: [[WILSON], [WILSON], ["MESH:D000075222"], ["MESH:D004195"]],
        "MONDO": [["MONDO:0010200"], ["MONDO:0010200"], ["MONDO:0001134"], "no mapping"],
    }
    for to, answers in expected.items():
        linker = pickle.loads(pickle.dumps(Linker.load(to=to, corrections=fixes)))
        assert [link.ids or link.reason for link in linker.link_many(fixes)] == answers
    with pytest.raises(NosolinkError, match="no concept has the id 'MESH:D999999'"):
        builtin.with_corrections({"a": "MESH:D999999"})


def test_the_commands_take_a_file(command, tiny_folder, write):
    path = write("fixes.csv", f"mention,concept_id\npneumonia,{WILSON}\n")
    options = ["--index", tiny_folder, "--corrections", path, "--format", "jsonl"]
    assert json.loads(command("link", "pneumonia", *options)[1])["ids"] == [WILSON]
    assert WILSON in command("annotate", "She has pneumonia.", *options)[1]


def test_what_a_correction_answered_is_marked_and_reads_back(command, tiny, tiny_folder, write):
    path = write("fixes.csv", f"mention,concept_id\nlump,{WILSON}\ntumors,\n")
    options = ["--index", tiny_folder, "--corrections", path]
    table = write("in.csv", "n,diagnosis\n1,lump\n2,tumors\n3,pneumonia\n")
    out = command("link", "-i", table, *options)[1]
    assert [row["corrected"] for row in csv.DictReader(out.splitlines())] == ["yes", "yes", ""]
    again = tiny.with_corrections(write("out.csv", out))
    links = again.link_many(["lump", "tumors", "pneumonia"])
    assert [(link.ids, link.corrected) for link in links[:2]] == [([WILSON], True), ([], True)]
    assert not links[2].corrected
    assert json.loads(command("link", "lump", *options, "--format", "jsonl")[1])["corrected"]
    assert "holds the corrections" in command("link", "a", *options, "-o", path, "--force")[0]


def test_the_file_has_an_encoding_and_a_sheet_of_its_own(command, tiny_folder, write, tmp_path):
    path = write("fixes.csv", f"mention;id\nménière;{WILSON}\n".encode("cp1252"))
    link = ["link", "--index", tiny_folder, "--corrections"]
    table = write("in.csv", "mention\nménière\n")
    assert "--corrections-encoding" in command(*link, path, "-i", table)[0]
    assert WILSON in command(*link, path, "-i", table, "--corrections-encoding", "cp1252")[1]
    assert WILSON in command(*link, path, "ménière", "--encoding", "cp1252")[1]

    book, path = openpyxl.Workbook(), tmp_path / "fixes.xlsx"
    for name, id_ in {"May": OVARY, "June": 277900}.items():
        sheet = book.create_sheet(name)
        for row in (["mention", "id"], ["ménière", id_]):
            sheet.append(row)
    book.save(path)
    assert "--corrections-sheet" in command(*link, path, "ménière")[0]
    assert WILSON in command(*link, path, "-i", table, "--corrections-sheet", "June")[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No sign of the Blue\nmonday today.", [("Blue\nmonday", [WILSON])]),
        ("She is HER2+ and he is HER2-.", [("HER2+", [BREAST]), ("HER2-", [OVARY])]),
        ("The HER2-like gene, or HER2 - a gene.", []),
        ("We saw all of them with ALL.", [("ALL", [ECZEMA])]),
        ("He had pneumonia, and took zinc.", [("pneumonia", [])]),
        ("Her asthma clinic is closed.", [("asthma clinic", [])]),
        ("He has acute leukemia.", [("acute leukemia", ["MESH:D007938"])]),
        ("He has severe leukemia.", [("leukemia", [ALZHEIMER])]),
    ],
)
def test_corrected_mentions_are_found_in_text(builtin, text, expected):
    fixes = {"blue Monday": WILSON, "HER2+": BREAST, "HER2-": OVARY, "ALL": ECZEMA}
    fixes |= {"leukemia": ALZHEIMER, "pneumonia": None, "zinc": None, "asthma clinic": None}
    found = builtin.with_corrections(fixes).annotate(text)
    assert [(span.text, span.ids) for span in found] == expected
    assert all((span.assertion == "negated") == text.startswith("No") for span in found)


def test_the_manual(examples, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("corrections.csv", examples("corrections.md", "csv")[0])
    exec("\n".join(examples("corrections.md")), {})
    assert (tmp_path / "corrections.csv").read_text().endswith("spots,MESH:D000152\nzinc,\n")
