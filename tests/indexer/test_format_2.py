"""What is written outlives the tables that were derived from it."""

import json

from nosolink import Concept, Linker, add_to_index
from nosolink.data.documents import Annotation, Document
from nosolink.indexer import build_index, builtin, format_2, save_index


def test_another_normalizer_derives_the_keys_again(concepts, tmp_path, monkeypatch, snapshot):
    both, folder = ["MESH:D001943", "MESH:D010051"], tmp_path / "index"
    spans = (Annotation(0, 0, "twin lumps", ids=tuple(both), parts=("upper lump", "lower lump")),)
    with monkeypatch.context() as earlier:
        earlier.setattr("nosolink.indexer.rows.normalize", lambda text: text.lower() + " old")
        earlier.setitem(format_2.DERIVATION, "normalizer", 0)
        index = build_index(concepts, [Document("1", "", spans)])
        Linker(index).extend(corrections={"chills": "MESH:D011014"}).save(folder)
        add_to_index(folder, [Concept("A:1", ["gout"])])
    assert json.loads((folder / "index.json").read_text())["normalizer"] == 0

    before, linker = snapshot(folder), Linker.load(folder)
    assert not any(key.endswith(" old") for key in linker.index.names.keys)
    links = linker.link_many(["twin lump", "Chills", "gout"])
    assert [link.ids for link in links] == [both, ["MESH:D011014"], ["A:1"]]
    assert snapshot(folder) == before


def test_every_field_of_a_concept_is_kept(tmp_path):
    lists = (("gout",), ("A:2",), ("A:0",), ("X:1",), ("toe gout",), ("A:3",))
    concept = Concept("A:1", *lists, (("X:1", "Gout"),), ("EFO",))
    save_index(build_index([concept]), tmp_path / "index")
    assert Linker.load(tmp_path / "index").concept("A:1") == concept


def test_the_built_in_cache_is_named_for_the_normalizer(monkeypatch):
    before = builtin.builtin_folder()
    monkeypatch.setitem(format_2.DERIVATION, "normalizer", 0)
    assert builtin.builtin_folder() != before
