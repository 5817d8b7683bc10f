"""OBO Graph JSON, and the replaced ids and releases of both OBO formats."""

import gzip
import json

import pytest

from nosolink import Concept, NosolinkError
from nosolink.data.concepts import Vocabulary
from nosolink.data.source import LINE_LIMIT
from nosolink.data.vocabularies import read_vocabulary

PURL = "http://purl.obolibrary.org/obo/"


def retired(number, *successors):
    values = [{"pred": f"{PURL}IAO_0100001", "val": successor} for successor in successors]
    meta = {"deprecated": True, "basicPropertyValues": values}
    return {"id": f"{PURL}X_{number}", "lbl": "obsolete vapours", "meta": meta}


GRAPH = {
    "id": f"{PURL}x.owl",
    "meta": {"version": f"{PURL}x/releases/2026-05-05/x.owl"},
    "nodes": [
        {"id": f"{PURL}X_1", "lbl": "ailment", "type": "CLASS"},
        {
            "id": "http://www.orpha.net/ORDO/Orphanet_2",
            "lbl": "glandular fever",
            "meta": {
                "synonyms": [
                    {"pred": "hasExactSynonym", "val": "mono"},
                    {"pred": "hasBroadSynonym", "val": "fever"},
                    {"pred": "hasRelatedSynonym", "val": "fatigue"},
                ],
                "xrefs": [{"val": "MESH:D007244"}, {"val": "MIM:100001"}],
                "basicPropertyValues": [{"pred": "oboInOwl#hasAlternativeId", "val": "X:20"}],
            },
        },
        retired(3, f"{PURL}X_1"),
        retired(4, "X:3"),
        retired(5, "X:1", "Orphanet:2"),
        retired(6, "X:6"),
        {"id": f"{PURL}IMPORTED_1"},
        {"id": f"{PURL}BFO_0000050", "lbl": "part of", "type": "PROPERTY"},
    ],
    "edges": [
        {"sub": "http://www.orpha.net/ORDO/Orphanet_2", "pred": "is_a", "obj": f"{PURL}X_1"},
        {"sub": f"{PURL}X_1", "pred": f"{PURL}BFO_0000050", "obj": f"{PURL}IMPORTED_1"},
    ],
}
OBO = """format-version: 1.2
data-version: releases/2024-01-31/x.obo
ontology: x

[Term]
id: X:1
name: ailment

[Term]
id: X:3
is_obsolete: true
replaced_by: X:1 ! ailment

[Term]
id: X:4
is_obsolete: true
replaced_by: X:3
"""
RICH = Vocabulary(
    [
        Concept("A:1", ("gout",), xrefs=("B:1",), replaces=("A:9", "A:8", "B:2")),
        Concept("A:2", ("acne",), ("A:8",), ("A:1",), ("B:2",), ("acne of the back",)),
        Concept("A:3", ("mumps",), xref_names=(("B:3", "Mumps"),), used_by=("EFO",)),
    ],
    {"A": "2026"},
)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["x.json", "x.json.gz", "x"])
def test_a_graph_gives_live_classes_exact_synonyms_and_successors(write, name, indent):
    text = json.dumps({"graphs": [GRAPH]}, indent=indent).encode()
    vocabulary = read_vocabulary(write(name, gzip.compress(text) if ".gz" in name else text))
    xrefs = ("MESH:D007244", "OMIM:100001")
    assert vocabulary.concepts == [
        Concept("Orphanet:2", ("glandular fever", "mono"), ("X:20",), ("X:1",), xrefs),
        Concept("X:1", ("ailment",), replaces=("X:3", "X:4")),
    ]
    assert vocabulary.releases == {"x": "2026-05-05"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"graphs": [', "line 1: not JSON"),
        ('// notes\n{"graphs": []}', "line 1: not JSON"),
        ('{\n"terms": []}', "lacks 'graphs'"),
        ('{"graphs": [{"nodes": [{"lbl": "gout"}]}]}', "lacks 'id'"),
        ('{"graphs": [3]}', "not OBO Graph JSON"),
        ('{"graphs": []}', "holds no concepts"),
    ],
)
def test_a_broken_graph_is_refused_in_words(write, text, message):
    with pytest.raises(NosolinkError, match=message):
        read_vocabulary(write("x.json", text))


@pytest.mark.parametrize(("step", "release"), [("v2.6", "v2.6"), ("version2.6", "2.6")])
def test_a_release_may_be_a_number(write, step, release):
    graph = GRAPH | {"meta": {"version": f"{PURL}x/{step}/x.owl"}}
    vocabulary = read_vocabulary(write("x.json", json.dumps({"graphs": [graph]})))
    assert vocabulary.releases == {"x": release}


def test_obo_gives_successors_and_its_release(write):
    vocabulary = read_vocabulary(write("terms.obo", OBO))
    assert vocabulary.concepts == [Concept("X:1", ("ailment",), replaces=("X:3", "X:4"))]
    assert vocabulary.releases == {"x": "2024-01-31"}


def test_json_carries_every_field_and_the_releases():
    copy = Vocabulary.from_json(RICH.to_json())
    assert (copy.concepts, copy.releases) == (RICH.concepts, {"A": "2026"})
    assert RICH.extended([Concept("A:4", ("croup",))]).releases == {"A": "2026"}


def test_a_replaced_id_resolves_unless_a_concept_holds_it_otherwise():
    assert RICH.get("A:9").id == RICH.find("a:9").id == "A:1"
    assert RICH.get("A:8").id == RICH.find("A:8").id == RICH.find("B:2").id == "A:2"


def test_built_in_vocabularies_go_by_name():
    assert read_vocabulary("mondo").get("EFO:0000305").name == "breast carcinoma"
    with pytest.raises(NosolinkError, match="known: builtin, mondo"):
        Vocabulary.builtin("icd")


def test_build_and_info_name_the_release(command, write, tmp_path):
    graph, index = write("x.json", json.dumps({"graphs": [GRAPH]})), tmp_path / "index"
    assert "x: 2026-05-05" in command("build", graph, "-o", index)[2]
    assert "x: 2026-05-05" in command("info", index)[1]
    assert "Orphanet:2" in command("link", "glandular fever", "--index", index)[1]


@pytest.mark.parametrize("name", ["builtin", "mondo"])
def test_commands_take_a_built_in_vocabulary_by_name(command, monkeypatch, tmp_path, name):
    releases = {f"{name} source {number}": "2026" for number in range(12)}
    monkeypatch.setattr(Vocabulary, "builtin", {name: Vocabulary(RICH, releases)}.get)
    monkeypatch.setenv("NOSOLINK_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    assert f"{name} source 11: 2026" in command("build", name, "--output", "index")[2]
    assert f"{name} source 11: 2026" in command("info", name)[1]
    assert f"nosolink build {name} -o DIR" in command("add", name, "more.csv")[0]


def obo(header, *terms):
    return "\n\n[Term]\n".join([header, *(term.replace("; ", "\n") for term in terms)])


@pytest.mark.parametrize("declared", ["", "idspace: efo http://www.ebi.ac.uk/efo/ \n"])
def test_efo_has_its_usual_ids_and_keeps_the_terms_that_it_files_under_its_own(write, declared):
    text = obo(
        f"{declared}ontology: http://www.ebi.ac.uk/efo/efo.owl",
        "id: efo:EFO_0000408; name: disease",
        "id: MONDO:0005393; name: gout; is_a: efo:EFO_0000408 ! disease",
        f"id: efo:EFO_0004274; is_obsolete: true; replaced_by: {PURL}MONDO_0005393",
    )
    assert read_vocabulary(write("efo.obo", text)).concepts == [
        Concept("EFO:0000408", ("disease",)),
        Concept("MONDO:0005393", ("gout",), parents=("EFO:0000408",), replaces=("EFO:0004274",)),
    ]


def test_a_declared_prefix_and_its_address_are_one_id(write):
    text = obo(
        'idspace: ex http://example.org/ "Ours"\nidspace: ordo http://www.orpha.net/ORDO/',
        "id: ex:heart_attack; name: heart attack; xref: ordo:Orphanet_5",
        "id: http://example.org/stemi; name: STEMI; is_a: ex:heart_attack; "
        'is_a: ex:x {gci_relation="A:1"}',
    )
    assert read_vocabulary(write("x.obo", text)).concepts == [
        Concept("ex:heart_attack", ("heart attack",), xrefs=("Orphanet:5",)),
        Concept("ex:stemi", ("STEMI",), parents=("ex:heart_attack",)),
    ]


QUALIFIED = {
    "MESH:D1": ["MONDO:equivalentTo", "Orphanet:1/ntbt"],
    "GARD:2": ["MONDO:GARD"],
    "NCIT:C3": [],
    "ICD9:4": ["MONDO:i2s", "MONDO:relatedTo"],
    "ICD10CM:G5": ["MONDO:mondoIsNarrowerThanSource"],
    "ICD10CM:G6": ["Orphanet:1/ntbt"],
    "OMIM:7": ["MONDO:includedEntryInOMIM"],
    "MESH:D8": [],
    "Orphanet:9": ["GARD:2", "MONDO:equivalentObsolete"],
}
CLOSE = "http://www.w3.org/2004/02/skos/core#closeMatch", "http://identifiers.org/mesh/D8"
GENE = "http://identifiers.org/hgnc/1100"


def mondo_obo():
    sources = {x: ", ".join(f'source="{s}"' for s in said) for x, said in QUALIFIED.items()}
    xrefs = "; ".join(
        f"xref: {x} {{{said}}}" if said else f"xref: {x}" for x, said in sources.items()
    )
    return obo(
        "format-version: 1.2\nontology: mondo/mondo-with-equivalents",
        f"id: MONDO:1; name: gout; is_a: BFO:1; {xrefs}; property_value: closeMatch {CLOSE[1]}",
        "id: MONDO:2; name: podagra; xref: MESH:D1",
        "id: BFO:1; name: disposition",
        f"id: {GENE}; name: BRCA1",
    )


def mondo_json():
    xrefs = [
        {"val": x, "meta": {"basicPropertyValues": [{"pred": "source", "val": s} for s in said]}}
        for x, said in QUALIFIED.items()
    ]
    meta = {"xrefs": xrefs, "basicPropertyValues": [{"pred": CLOSE[0], "val": CLOSE[1]}]}
    nodes = [
        {"id": f"{PURL}MONDO_1", "lbl": "gout", "meta": meta},
        {"id": f"{PURL}MONDO_2", "lbl": "podagra", "meta": {"xrefs": [{"val": "MESH:D1"}]}},
        {"id": f"{PURL}BFO_1", "lbl": "disposition"},
        {"id": GENE, "lbl": "BRCA1"},
    ]
    edges = [{"sub": f"{PURL}MONDO_1", "pred": "is_a", "obj": f"{PURL}BFO_1"}]
    return json.dumps({"graphs": [{"id": f"{PURL}mondo.owl", "nodes": nodes, "edges": edges}]})


@pytest.mark.parametrize("text", [mondo_obo, mondo_json])
def test_imported_terms_and_inexact_cross_references_are_left_out(write, text):
    assert read_vocabulary(write("terms", text())).concepts == [
        Concept("MONDO:1", ("gout",), xrefs=("MESH:D1", "GARD:2", "NCIT:C3")),
        Concept("MONDO:2", ("podagra",)),
    ]


def test_an_ontology_named_for_none_of_its_prefixes_keeps_every_term(write):
    text = obo("ontology: ours", "id: MESH:D1; name: gout", "id: OMIM:2; name: acne")
    assert len(read_vocabulary(write("x.obo", text))) == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.owl", ""), ("a.xml", '<?xml version="1.0"?>'), ("a", "# Ours\n@prefix : <a#> .")],
)
def test_owl_is_refused_with_the_formats_to_take(write, name, text):
    with pytest.raises(NosolinkError, match=r"OWL.*download.*\.obo.*\.json"):
        read_vocabulary(write(name, text))


def test_a_graph_on_one_line_is_not_held_to_the_limit_of_lines(write):
    text = json.dumps({"graphs": [GRAPH], "note": " " * 2 * LINE_LIMIT})
    assert len(read_vocabulary(write("x", text))) == 2
