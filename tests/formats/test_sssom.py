from importlib.metadata import version

import openpyxl
import pytest
from sssom.parsers import parse_sssom_table
from sssom.validators import validate

from nosolink import Concept, Linker, NosolinkError
from nosolink.data.concepts import Vocabulary
from nosolink.data.corrections import read_corrections
from nosolink.data.documents import Annotation, Document
from nosolink.indexer import build_index
from nosolink.search.map import BUILTIN_FOR


def mappings(path):
    read = parse_sssom_table(path)
    validate(read)  # as `sssom validate` does
    assert "example.org" not in path.read_text()
    return list(read.df[["subject_label", "predicate_id", "object_id"]].itertuples(False, None))


def test_the_sssom_package_accepts_the_mappings(link, tmp_path):
    texts = ['#"Wilson"\tdisease', "?", "breast and ovarian cancer", "pneumonia", "pneumonia"]
    link(*texts, "-o", "out.sssom.tsv")
    assert sorted(mappings(tmp_path / "out.sssom.tsv")) == [
        ('#"Wilson"\tdisease', "skos:exactMatch", "MESH:D006527"),
        ("breast and ovarian cancer", "skos:narrowMatch", "MESH:D001943"),
        ("breast and ovarian cancer", "skos:narrowMatch", "MESH:D010051"),
        ("pneumonia", "skos:exactMatch", "MESH:D011014"),
    ]


def test_ids_of_a_users_own_vocabulary_are_declared_and_read_back(link, tmp_path, monkeypatch):
    ids = {
        "000123": "local:000123",
        "WARD:2": "WARD:2",
        "Ward 7%": "local:Ward%207%25",
        "http://purl.obolibrary.org/obo/HP_0002099": "HP:0002099",
        "https://ward.test/terms#gout": "ns4:gout",
    }
    own = Linker.build([Concept(id_, ["gout"]) for id_ in ids])
    fixes = {f"case {n}": id_ for n, id_ in enumerate(ids)}
    monkeypatch.setattr(Linker, "load", lambda *_, **__: own.with_corrections(fixes))
    link(*fixes, "-o", path := tmp_path / "out.sssom.tsv")
    assert {id_ for *_, id_ in mappings(path)} == set(ids.values())
    assert [found.ids for found in own.with_corrections(path).link_many(fixes)] == [
        [i] for i in ids
    ]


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
    assert f'"{to}": "http' in path.read_text()
    [row] = parse_sssom_table(path).df.to_dict("records")
    assert row["object_source_version"] == "Ours: all 2026; Theirs 3.9"
    assert row["mapping_tool_version"] == version("nosolink")


def test_a_prefix_that_is_spelled_in_two_ways_is_declared_once(link, tmp_path, monkeypatch):
    concepts = [Concept("1", ("Gout",), xrefs=("MeSH:1",)), Concept("2", ("Acne",), ("MESH:2",))]
    monkeypatch.setattr(Linker, "load", lambda _, **to: Linker(build_index(concepts), **to))
    link("gout", "acne", "--to", "MESH", "-o", "out.sssom.tsv")
    found = mappings(tmp_path / "out.sssom.tsv")
    assert len(found) == 2 and len({id_.partition(":")[0] for *_, id_ in found}) == 1


def test_only_a_concepts_own_name_is_an_exact_match(link, save, tmp_path, monkeypatch):
    concepts = [
        Concept("L:1", ("Gout", "Podagra"), xrefs=("X:1",), narrower=("saturnine gout",)),
        Concept("L:2", ("Atopic dermatitis",), xrefs=("X:2", "X:3")),
    ]
    corpus = [Document("1", "", (Annotation(0, 0, "sore toe", ids=("L:1",)),))]
    index = build_index(concepts, corpus)
    monkeypatch.setattr(Linker, "load", lambda _, **options: Linker(index, **options))
    expected = {
        "PODAGRA": "exact",
        "atopic dermatitis": "exact",
        "saturnine gout": "broad",
        "sore toe": "close",
        "dermatitis, atopic": "close",
        "atopic dermatitsi": "close",
        "AD": "close",
        "L:1": "close",
    }
    for to, differing in (("L", {}), ("X", {"atopic dermatitis": "close"})):
        path = tmp_path / f"{to}.sssom.tsv"
        link(*expected, "--context", "atopic dermatitis (AD)", "--to", to, "-o", path)
        found = {text: predicate[5:-5] for text, predicate, _ in mappings(path)}
        assert found == expected | differing


def test_reviewed_rows_and_only_those_read_back(link, tiny, save, tmp_path):
    fixes = save(
        "fixes.csv",
        "mention,concept_id,relation\nMS,D006527,\nms,,\nHBOC,D001943|D010051,\n"
        '\'=lump,D009369,broader\n"two\nlines",D011014,\n',
    )
    texts = ["MS", "ms", "HBOC", "=lump", "two\nlines", "pneumonia", "breast and ovarian cancer"]
    link(*texts, "zzz", "--corrections", fixes, "-o", path := tmp_path / "out.sssom.tsv")
    assert ("ms", "skos:exactMatch", "sssom:NoTermFound") in mappings(path)
    assert [(c.mention, c.ids, c.match) for c in read_corrections(path)] == [
        ("MS", ("MESH:D006527",), "exact"),
        ("ms", (), "exact"),
        ("HBOC", ("MESH:D001943", "MESH:D010051"), "exact"),
        ("=lump", ("MESH:D009369",), "broad"),
        ("two\nlines", ("MESH:D011014",), "exact"),
    ]
    link(*texts, "--corrections", path, "-o", again := tmp_path / "again.sssom.tsv")
    assert mappings(again) == mappings(path)

    book = openpyxl.Workbook()
    for line in path.read_text().replace('"two\nlines"', "two lines").splitlines():
        book.active.append(line.split("\t"))
    book.save(tmp_path / "out.xlsx")
    assert len(read_corrections(tmp_path / "out.xlsx")) == 5


def test_a_reviewed_suspicion_is_no_exact_match_but_reads_back(link, save, tmp_path):
    fixes = save("fixes.csv", "mention,concept_id\npossible pneumonia,D011014\n")
    link("possible pneumonia", "--corrections", fixes, "-o", path := tmp_path / "out.sssom.tsv")
    assert mappings(path) == [("possible pneumonia", "skos:closeMatch", "MESH:D011014")]
    assert [c.ids for c in read_corrections(path)] == [("MESH:D011014",)]


def test_of_anothers_set_only_reviewed_answers_are_corrections(link, tiny, save, caplog):
    rows = [
        "toe\tskos:closeMatch\tmesh:D006527\tManualMappingCuration\t",
        "toe\tskos:broadMatch\tmesh:D009369\tManualMappingCuration\t",
        "knee\tskos:exactMatch\tmesh:D006527\tManualMappingCuration\tNot",
        "hip\tskos:relatedMatch\tmesh:D006527\tManualMappingCuration\t",
        "rib\tskos:narrowMatch\tmesh:D006527\tManualMappingCuration\t",
        "jaw\tskos:exactMatch\tmesh:D006527\tLexicalMatching\t",
    ]
    header = "subject_label\tpredicate_id\tobject_id\tmapping_justification\tpredicate_modifier"
    above = ["#comment: a, b, c, d, e, f"] * 150
    text = "\n".join([*above, header, *rows]).replace("\tM", "\tsemapv:M")
    path = save("theirs.txt", text)
    assert [(c.mention, c.match) for c in read_corrections(path)] == [("toe", "close")]
    assert "line 153: left out, with 3 more" in caplog.text
    retyped = save("retyped.tsv", text.replace(header, header.replace("_", " ").title()))
    assert [c.mention for c in read_corrections(retyped)] == ["toe"]
    assert "toe\tskos:closeMatch" in link("toe", "--corrections", path, "--format", "sssom")
    with pytest.raises(NosolinkError, match=r"line 152.*line 153"):
        tiny.with_corrections(save("theirs.txt", text.replace("broad", "exact")))


def test_the_users_terms_keep_their_ids_and_labels(link, save, tmp_path):
    table = save("in.csv", "id,label\nHP:0002090,Pneumonia \nWARD:7,Pneumonia \n1234,tumors\n")

    def subjects(*options):
        path = tmp_path / "out.sssom.tsv"
        link("-i", table, "--column", "label", *options, "-o", path, "--force")
        assert [label for label, *_ in mappings(path)].count("Pneumonia ") == 2
        return sorted(parse_sssom_table(path).df["subject_id"])

    *own, made = subjects()
    assert own == ["HP:0002090", "WARD:7"] and made.startswith("mention:")
    assert subjects("--id-column", "id") == [*own, "term:1234"]
