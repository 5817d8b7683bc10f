from sssom.constants import SchemaValidationType
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

from nosolink import Concept, Linker
from nosolink.indexer import build_index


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
