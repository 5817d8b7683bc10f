import pytest
from sssom.constants import SchemaValidationType
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

from nosolink import Concept, Linker
from nosolink.data.concepts import Vocabulary
from nosolink.indexer import build_index
from nosolink.search.map import BUILTIN_FOR


def mappings(path):
    read = parse_sssom_table(path)
    checks = [SchemaValidationType.JsonSchema, SchemaValidationType.PrefixMapCompleteness]
    validate(read, checks, fail_on_error=True)
    return list(read.df[["subject_label", "predicate_id", "object_id"]].itertuples(False, None))


def test_the_sssom_package_accepts_the_mappings(link, tmp_path):
    texts = ['#"Wilson"\tdisease', "?", "breast and ovarian cancer", "pneumonia", "pneumonia"]
    link(*texts, "-o", "out.sssom.tsv")
    assert sorted(mappings(tmp_path / "out.sssom.tsv")) == [
        ('#"Wilson" disease', "skos:exactMatch", "MESH:D006527"),
        ("breast and ovarian cancer", "skos:narrowMatch", "MESH:D001943"),
        ("breast and ovarian cancer", "skos:narrowMatch", "MESH:D010051"),
        ("pneumonia", "skos:exactMatch", "MESH:D011014"),
    ]


def test_ids_of_a_users_own_vocabulary_are_declared(link, tmp_path, monkeypatch):
    own = Linker(build_index([Concept("A1", ("Gout",)), Concept("WARD:2", ("Asthma",))]))
    monkeypatch.setattr(Linker, "load", lambda *_, **__: own)
    link("gout", "asthma", "-o", "out.sssom.tsv")
    assert {id_ for *_, id_ in mappings(tmp_path / "out.sssom.tsv")} == {"local:A1", "WARD:2"}


def test_only_what_is_asserted_is_mapped(link, read_texts, tmp_path):
    link(*read_texts, "-o", "out.sssom.tsv")
    assert sorted(mappings(tmp_path / "out.sssom.tsv")) == [
        (read_texts[0], "skos:broadMatch", "MESH:D001943"),
        (read_texts[0], "skos:relatedMatch", "MESH:D011014"),
    ]


@pytest.mark.parametrize("to", BUILTIN_FOR)
def test_each_id_space_and_release_is_declared(link, tmp_path, monkeypatch, to):
    concepts = [Concept("L:1", ("Gout",), xrefs=(f"{to}:1",))]
    index = build_index(Vocabulary(concepts, {"Ours: all": "2026", "Theirs": "3.9"}))
    monkeypatch.setattr(Linker, "load", lambda _, **options: Linker(index, **options))
    link("gout", "--to", to, "-o", path := tmp_path / "out.sssom.tsv")
    assert mappings(path) == [("gout", "skos:exactMatch", f"{to}:1")]
    assert f'"{to}": "http' in path.read_text() and f"example.org/{to}" not in path.read_text()
    [version] = parse_sssom_table(path).df["object_source_version"]
    assert version == "Ours: all 2026; Theirs 3.9"


def test_a_prefix_that_is_spelled_in_two_ways_is_declared_once(link, tmp_path, monkeypatch):
    concepts = [Concept("1", ("Gout",), xrefs=("MeSH:1",)), Concept("2", ("Acne",), ("MESH:2",))]
    monkeypatch.setattr(Linker, "load", lambda _, **to: Linker(build_index(concepts), **to))
    link("gout", "acne", "--to", "MESH", "-o", "out.sssom.tsv")
    found = mappings(tmp_path / "out.sssom.tsv")
    assert len(found) == 2 and len({id_.partition(":")[0] for *_, id_ in found}) == 1
