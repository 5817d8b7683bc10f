"""Adding concepts, synonyms and corrections."""

import json
import pickle
from itertools import product

import numpy as np
import pytest

from nosolink import Concept, Linker, NosolinkError, add_to_index
from nosolink.data.documents import Annotation, Document

WILSON, BREAST, OVARY = "MESH:D006527", "MESH:D001943", "MESH:D010051"
ECZEMA, ALZHEIMER = "MESH:D003876", "MESH:D000544"


def test_the_command_adds_concepts_and_synonyms(command, folder, write):
    text = "id,name\nA:1,Tennis elbow\nA:1,Epicondylitis\nOMIM:277900,Copper storage disease\n"
    status, out, err = command("add", folder, write("more.csv", text))
    assert (status, out) == (0, "")
    assert "concepts 1, names 3, corrections 0" in err
    linker = Linker.load(folder)
    links = linker.link_many(["epicondylitis", "elbow, tennis", "copper storage disease", "Cancer"])
    assert [link.ids for link in links] == [["A:1"], ["A:1"], [WILSON], ["MESH:D009369"]]
    assert linker.concept(WILSON).name == "Hepatolenticular Degeneration"
    assert linker.link("copper trouble").ids == [WILSON]


def test_the_command_adds_corrections_as_the_page_writes_them(command, folder, write):
    text = f"mention,id\n'-ve lump,{BREAST}\nHBOC,{BREAST} | D010051\n"
    assert command("add", folder, write("fixes.csv", text))[0] == 0
    lump, both = Linker.load(folder).link_many(["-ve lump", "hboc"], threshold=1)
    assert (lump.ids, lump.candidates[0].matched) == ([BREAST], "-ve lump")
    assert both.ids == [BREAST, OVARY]
    facts = json.loads(command("info", folder, "--format", "json")[1])
    assert (facts["corrections"], facts["additions"]) == (3, ["local.csv", "fixes.csv"])


def test_the_command_says_when_a_name_is_taken(command, folder, write):
    err = command("add", folder, write("more.csv", "id,name\nA:1,Gout\nA:1,Tumors\n"))[2]
    assert "more than one concept: 1, such as 'Tumors'" in err


def test_the_command_adds_any_vocabulary(command, folder, write):
    command("add", folder, write("a.obo", "[Term]\nid: X:1\nname: gout\n"))
    assert Linker.load(folder).link("gout").ids == ["X:1"]


@pytest.mark.parametrize("text", ["id,name\nA:1,Gout\n", "id,mention\n277900,Gout\n"])
def test_adding_twice_changes_nothing(command, folder, write, snapshot, text):
    command("add", folder, write("more.csv", text))
    before = snapshot(folder)
    assert "already has all" in command("add", folder, write("more.csv", text))[2]
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"mention,id\ngout,{WILSON}\nacne,X:9\n", "line 3: no concept has the id 'X:9'"),
        (f"mention,id\ngout,\ngout,{WILSON}\n", "'gout' is corrected to both"),
        (f"mention,id\n,{WILSON}\n", "line 2: no mention"),
        ("id,name\n277900,Gout\n", "could be a new id or OMIM:277900"),
        ("id,name\n", "holds nothing to add"),
        ("id,text\n1,a\n", "no column 'mention'"),
    ],
)
def test_a_bad_file_adds_nothing(command, folder, write, snapshot, text, message):
    before = snapshot(folder)
    assert message in command("add", folder, write("bad.csv", text))[0]
    assert snapshot(folder) == before


def test_a_folder_that_is_no_index_is_left_alone(command, write, tmp_path):
    file = write("more.csv", "id,name\n1,Gout\n")
    assert "not an index" in command("add", tmp_path, file)[0]
    assert "nosolink build builtin" in command("add", "builtin", file)[0]
    assert list(tmp_path.iterdir()) == [file]


def test_an_id_that_several_concepts_hold_is_refused():
    linker = Linker.build([Concept(id_, [id_], alt_ids=["X:1"]) for id_ in ("gout", "acne")])
    with pytest.raises(NosolinkError, match=r"X:1 belongs to 2 concepts \(acne, gout\)"):
        linker.extend(corrections={"spots": "X:1"})


def test_bare_codes_that_differ_in_case_stay_apart():
    linker = Linker.build([Concept("H33", ["asthma"])]).extend([Concept("h33", ["gout"])])
    assert [link.ids for link in linker.link_many(["asthma", "gout"])] == [["H33"], ["h33"]]


def test_a_correction_wins_over_names_and_earlier_corrections(tiny):
    linker = tiny
    for ids in ([OVARY], [BREAST], [WILSON, OVARY], [ECZEMA]):
        linker = linker.extend(corrections={"Breast neoplasms": ids})
        linker = linker.extend([Concept(f"NEW:{ids[0]}", ["breast neoplasms"])])
        link = linker.link("BREAST NEOPLASMS", top_k=3)
        assert (link.ids, link.confidence, link.candidates[0].id) == (ids, 1, ids[0])
    found = [c.id for c in linker.search(["breast neoplasms"], 20)[0] if c.score == 1]
    assert BREAST in found  # its own name outlives a correction that agreed with it
    assert not {WILSON, OVARY, ECZEMA} & set(found)
    assert tiny.link("breast neoplasms").ids == [BREAST]


def test_a_correction_yields_only_to_the_articles_own_definition(tiny):
    linker = tiny.extend(corrections={"AD": ALZHEIMER, "AD flare": WILSON})
    defined = "Children with atopic dermatitis (AD) and an AD flare."
    assert linker.link("AD", context=defined).ids == [ECZEMA]
    assert linker.link_many(["AD flare"], contexts=[defined])[0].ids == [WILSON]

    spans = (Annotation(0, 17, "Atopic dermatitis"), Annotation(21, 23, "AD"))
    article = Document("1", "Atopic dermatitis in AD.", spans)
    assert tiny.link_documents([article])[0][1].ids == [ECZEMA]
    assert linker.link_documents([article])[0][1].ids == [ALZHEIMER]


def test_a_correction_does_not_answer_outside_its_branch(tiny):
    cancers = tiny.extend(corrections={"breast cancer": WILSON}).restrict(branch="D009369")
    assert cancers.link("breast cancer", threshold=0).ids == [BREAST]
    assert cancers.link("breast cancer").ids == []
    with pytest.raises(NosolinkError, match="extend the whole linker"):
        cancers.extend(corrections={"lump": BREAST})


@pytest.mark.parametrize(("size", "first"), [(30, 20), (4300, 4200), (4300, 2000)])
def test_adding_gives_what_building_would(tiny, tmp_path, monkeypatch, size, first):
    encoder = tiny.index.encoder
    words = ["".join(letters) for letters in product("bdfgklmnp", "aiou", "rtz")]
    names = [f"{a}oma {b}itis" for a, b in product(words, words)][:size]
    # Ids interleave, and every third late concept also takes an early one's name, reordered.
    concepts = [Concept(f"X:{i % 7}{i}", (name,)) for i, name in enumerate(names)]
    late = concepts[first:] + [
        Concept(c.id, (" ".join(names[i].split()[::-1]), "?"))
        for i, c in enumerate(concepts[first::3])
    ]
    built = Linker.build(concepts[:first] + late, encoder=encoder)
    Linker.build(concepts[:first], encoder=encoder).save(tmp_path / "index")

    encoded, encode = [], type(encoder).encode_keys
    with monkeypatch.context() as patch:
        patch.setattr(type(encoder), "encode_keys", lambda e, k: encoded.extend(k) or encode(e, k))
        add_to_index(tmp_path / "index", late)
    assert set(names[first:]) <= set(encoded) and len(encoded) <= len(late) + len(late) // 2

    added = Linker.load(tmp_path / "index")
    assert added.index.concepts.lines == built.index.concepts.lines
    assert added.index.concepts.details == built.index.concepts.details
    assert sorted(added.index.names) == sorted(built.index.names)
    vectors = added.index.vectors.take(added.index.names.vectors)
    np.testing.assert_allclose(vectors, encoder.encode(added.index.names.texts), atol=1e-6)
    assert added.search(names[-25:], 1) == built.search(names[-25:], 1)
    assert added.link_many(names[-25:]) == built.link_many(names[-25:])


def test_a_mapped_store_of_codes_can_grow_twice_and_be_pickled(builtin):
    before = len(builtin.index.vectors)
    linker = builtin.extend([Concept("A:1", ["zorblax fever"])])
    linker = pickle.loads(pickle.dumps(linker.extend([Concept("A:2", ["quindle pox"])])))
    links = linker.link_many(["acute zorblax fever", "severe quindle pox", "pnuemonia"])
    assert [link.ids for link in links] == [["A:1"], ["A:2"], ["MESH:D011014"]]
    assert (len(builtin.index.vectors), len(linker.index.vectors)) == (before, before + 2)


def test_an_addition_leaves_the_large_files_alone(folder, snapshot):
    before = snapshot(folder)
    for number in range(3):
        add_to_index(folder, [Concept(f"A:{number}", [f"gout {number}"])], {"toe": f"A:{number}"})
    after = snapshot(folder)
    assert all(after[name] == before[name] for name in before if name.name != "index.json")
    assert len(list(folder.glob("data-*"))) == 2
    links = Linker.load(folder).link_many(["gout 0", "severe gout 1", "toe"], threshold=0)
    assert [link.ids for link in links] == [["A:0"], ["A:1"], ["A:2"]]


def test_many_additions_are_merged_into_the_index(folder, monkeypatch):
    monkeypatch.setattr("nosolink.indexer.add._MOST_APPENDED", 3)
    for number in range(3):
        add_to_index(folder, [Concept(f"A:{number}", [f"gout {number}"])])
    assert len(list(folder.glob("data-*"))) == 1
    links = Linker.load(folder).link_many(["gout 0", "gout 2", "copper trouble"])
    assert [link.ids for link in links] == [["A:0"], ["A:2"], [WILSON]]


def test_a_parent_that_is_added_later_finds_its_children():
    linker = Linker.build([Concept("B", ["gout"], parents=["A"]), Concept("C", ["acne"])])
    index = linker.extend([Concept("A", ["joint disease"]), Concept("D", ["mumps"])]).index
    assert index.statistics.parents[:, 0].tolist() == [-1, 0, -1, -1]


def test_an_added_concept_can_be_changed_by_the_next_addition(folder):
    add_to_index(folder, [Concept("A:1", ["gout"], xrefs=["X:1"])])
    added = add_to_index(folder, [Concept("x:1", ["Gouts", "podagra"])])
    assert (added.concepts, added.names) == (0, 1)
    assert Linker.load(folder).link("podagra").ids == ["A:1"]


def test_a_name_without_letters_can_be_added(folder):
    for id_ in ("A:1", "A:2"):
        add_to_index(folder, [Concept(id_, ["?"])])
    assert Linker.load(folder).concept("A:1").names == ("?",)
