"""The rules that compile the two vocabularies, on toy sources."""

from types import SimpleNamespace

import pytest

from nosolink import Concept
from nosolink.data.concepts import Vocabulary
from recipe import tree
from recipe.claims import Claim, settle
from recipe.default import Folding
from recipe.mesh import mesh_diseases
from recipe.mondo import ROOT, compile_mondo
from recipe.released import with_released_ids
from recipe.sources import MeshRecord


def term(number, *names, under=ROOT, **fields):
    parent = under if isinstance(under, str) else f"MONDO:{under}"
    return Concept(f"MONDO:{number}", names, parents=(parent,), **fields)


def descriptor(id_, place, *names):
    return MeshRecord(id_, names, (place,))


SOURCES = SimpleNamespace(
    descriptors=[
        descriptor("D1", "C01", "Fibrosis"),
        descriptor("D2", "C01.1", "Liver Cirrhosis"),
        descriptor("D3", "C02", "Breast Neoplasms"),
        descriptor("D4", "C03", "Retroviridae Infections"),
        descriptor("D5", "C04", "Leukemia, Myeloid, Chronic"),
        descriptor("D6", "C05", "Pneumonia"),
        descriptor("D7", "C06", "Mammary Neoplasms, Animal", "Mammary Neoplasms"),
        descriptor("D8", "F01", "Anxiety"),
        descriptor("D9", "D03", "Allopurinol"),
        descriptor("D030342", "C07", "Genetic Diseases, Inborn"),
    ],
    supplements=[
        MeshRecord("C1", ("Uveal melanoma", "Melanoma of the uvea"), ("D3",)),
        MeshRecord("C2", ("Chronic myeloid leukemia",), ("D1",)),
        MeshRecord("C3", ("Aspirin",), ("D8",)),
    ],
    headings={"D10": "Uveal Melanoma", "D11": "Community-Acquired Pneumonia", "D12": "Lacrosse"},
    entry_terms={"cirrhosis": ["fibrosis"], "breast cancer": ["breast neoplasms"]},
    mondo=Vocabulary(
        [
            Concept(ROOT, ("human disease",)),
            Concept("MONDO:0021178", ("injury",)),
            Concept("MONDO:0042489", ("disease susceptibility",)),
            Concept("MONDO:99", ("scrapie",)),
            term(1, "disease by etiologic mechanism"),
            term(2, "cirrhosis of liver", "cirrhosis", under=1, replaces=("MONDO:20",)),
            term(3, "breast neoplasm"),
            term(4, "breast cancer", "mammary neoplasm", under=3),
            term(5, "inflammatory breast carcinoma", under=4),
            term(6, "uterine carcinosarcoma"),
            term(7, "chronic myeloid leukemia", "CML"),
            term(8, "breast fibroadenoma 2", under=3),
            term(9, "essential hypertension"),
            term(10, "anxiety"),
            term(11, "gout", "allopurinol"),
            term(12, "renal hypertension"),
        ]
    ),
    mappings=[
        ("MONDO:2", "MESH:D2", ""),
        ("MONDO:2", "ICD10CM:K70-K77", "Diseases of liver"),
        ("MONDO:2", "DOID:1", "obsolete cirrhosis"),
        ("MONDO:2", "NCIT:C1", "Hepatic Cirrhosis"),
        ("MONDO:2", "EFO:1", ""),
        ("MONDO:3", "EFO:2", ""),
        ("MONDO:4", "OMIM:114480", "breast cancer"),
        ("MONDO:4", "UMLS:C4", ""),
        ("MONDO:6", "MESH:D4", ""),
        ("MONDO:7", "OMIM:608232", "leukemia, chronic myeloid"),
        ("MONDO:7", "DOID:2", "CML, BCR-ABL1 positive"),
        ("MONDO:7", "DOID:3", "chronic myeloid leukemia"),
        ("MONDO:8", "OMIM:100008", ""),
        ("MONDO:9", "ICD10CM:I15", ""),
        ("MONDO:10", "OMIM:607834", ""),
        ("MONDO:20", "UMLS:C20", ""),
    ],
    icd=Vocabulary(
        [
            Concept("ICD10CM:I10", ("Essential (primary) hypertension",)),
            Concept("ICD10CM:I15", ("Renal hypertension",)),
            Concept("ICD10CM:M10", ("Gout",)),
            Concept("ICD10CM:M10.9", ("Gout, unspecified",)),
            Concept("ICD10CM:F41.9", ("Anxiety disorder, unspecified",), narrower=("Anxiety NOS",)),
            Concept("ICD10CM:C55", ("Cancer of uterus",), narrower=("Uterine carcinosarcoma",)),
        ]
    ),
    ncit=Vocabulary(
        [
            Concept("NCIT:C1", ("Cirrhosis",)),
            Concept("NCIT:C2", ("Micronodular Cirrhosis",), parents=("NCIT:C1",)),
            Concept("NCIT:C3", ("Stage II Cirrhosis",), parents=("NCIT:C1",)),
        ]
    ),
    efo=Vocabulary([Concept("EFO:2", ("breast neoplasm",))]),
    efo_successors={"EFO:1": ["MONDO:2"]},
    efo_names={"EFO:2": ("breast lump",)},
    efo_pairs=[("MONDO:3", "EFO:2")],
    doid=[],
    orphanet=[],
    hpo=[],
)


@pytest.fixture(scope="module")
def mesh():
    return mesh_diseases(SOURCES)


@pytest.fixture(scope="module")
def mondo(mesh):
    return compile_mondo(SOURCES, mesh)


@pytest.fixture(scope="module")
def default(mesh, mondo):
    return Vocabulary(Folding(mesh, mondo, {"Anxiety"}).concepts())


def test_mondo_is_human_diseases_under_one_root_without_its_sorting_headings(mondo):
    assert [c.id for c in mondo if not c.parents] == [ROOT]
    assert mondo.get("MONDO:2").parents == mondo.get("MONDO:0021178").parents == (ROOT,)
    assert mondo.get("MONDO:1") is mondo.get("MONDO:99") is None


def test_ranges_and_obsolete_ids_are_no_cross_references(mondo):
    assert mondo.get("MONDO:2").xrefs == ("MESH:D2", "NCIT:C1")
    assert mondo.get("MONDO:2").replaces == ("MONDO:20", "EFO:1")


def test_a_mapping_that_names_contradict_is_dropped(mondo, default):
    assert mondo.get("MONDO:6").xrefs == ()
    assert default.get("MESH:D4").names == ("Retroviridae Infections",)


@pytest.mark.parametrize(
    ("number", "code"), [(9, "I10"), (12, "I15"), (11, "M10"), (10, "F41.9"), (6, None)]
)
def test_icd_titles_supply_codes_and_inclusion_terms_do_not(mondo, number, code):
    named = [xref for xref, _ in mondo.get(f"MONDO:{number}").xref_names]
    assert named == ([f"ICD10CM:{code}"] if code else [])


def test_several_matches_of_one_prefix_carry_their_names(mondo):
    assert [xref for xref, _ in mondo.get("MONDO:7").xref_names] == ["DOID:2", "DOID:3"]


def test_efo_uses_either_its_own_id_or_mondos(mondo):
    assert [c.id for c in mondo if c.used_by == ("EFO",)] == ["MONDO:2"]
    assert mondo.get("MONDO:3").xrefs == ("EFO:2",)


def test_matches_give_names_and_their_unstaged_descendants_lend_them(mondo):
    assert "Hepatic Cirrhosis" in mondo.get("MONDO:2").names
    assert mondo.get("MONDO:2").narrower == ("Micronodular Cirrhosis",)


def test_a_drug_is_no_name_of_a_disease(mondo):
    assert mondo.get("MONDO:11").names == ("gout",)


def test_new_headings_join_if_they_are_diseases(default):
    assert default.get("MESH:D11").parents == ("MESH:D6",)
    assert default.get("MESH:C1").id == "MESH:D10"
    assert default.get("MESH:D12") is default.get("MESH:C3") is None


def test_one_disease_is_one_concept(default):
    assert default.get("MESH:D5").alt_ids == ("MESH:C2", "OMIM:608232")


def test_a_stray_entry_term_goes_to_the_disease_that_it_names(default):
    assert "cirrhosis" in default.get("MESH:D2").names
    assert default.get("MESH:D1").narrower == ()


def test_a_narrower_term_lends_its_names_and_keeps_its_ids(default):
    breast = default.get("MESH:D3")
    assert set(breast.narrower) == {"breast cancer", "inflammatory breast carcinoma", "breast lump"}
    assert (breast.alt_ids, breast.xrefs) == ((), ("MONDO:3",))
    assert default.get("MESH:D7").xrefs == ()


def test_an_omim_disease_is_a_concept_and_a_trait_is_not(default):
    assert default.get("OMIM:100008").parents == ("MESH:D3",)
    assert default.get("OMIM:607834") is None


def test_a_broad_ancestor_stands_in_only_if_it_shares_a_word(monkeypatch):
    monkeypatch.setattr(tree, "_SPECIFIC", 1)
    terms = [term(1, "anemia"), term(2, "Fanconi anemia", under=1), term(3, "favism", under=1)]
    found = [tree.Tree(terms).stand_ins(id_, {"MONDO:1"}) for id_ in ("MONDO:2", "MONDO:3")]
    assert found == [["MONDO:1"], []]


def test_a_term_is_not_lent_to_another_kind_of_disease(mesh):
    terms = [
        term(1, "fibrosis", xrefs=("MESH:D1",)),
        term(2, "scarring pneumonia", under=1),
        term(3, "scarring of lung", "stiffness", under=1),
    ]
    folded = Vocabulary(Folding(mesh, Vocabulary(terms), set()).concepts())
    assert folded.get("MESH:D1").narrower == ("cirrhosis", "scarring of lung")


def test_descriptors_filed_under_each_other_keep_the_usual_direction():
    records = [
        MeshRecord("D1", ("Ocular Motility Disorders",), ("C01", "C02", "C03.1")),
        MeshRecord("D2", ("Strabismus",), ("C01.1", "C02.1", "C03")),
    ]
    mesh = mesh_diseases(SimpleNamespace(**vars(SOURCES) | {"descriptors": records}))
    assert "MESH:D1" in mesh.get("MESH:D2").parents
    assert "MESH:D2" not in mesh.get("MESH:D1").parents


def test_ties_go_to_the_ancestor_and_short_forms_are_shared():
    terms = [term(1, "gout"), term(2, "tophi", under=1), term(3, "COVID-19")]
    claims = [Claim(1, id_, name) for id_ in ("MONDO:1", "MONDO:2") for name in ("podagra", "GT")]
    claims += [Claim(2, id_, "sore toe", lent=True) for id_ in ("MONDO:1", "MONDO:3")]
    assert [c.names + c.narrower for c in settle(terms, claims)] == [
        ("gout", "podagra", "GT"),
        ("tophi", "GT"),
        ("COVID-19", "COVID"),
    ]


def test_every_released_id_gets_a_successor(default):
    released = [
        Concept("MESH:D3", ("",), alt_ids=("OMIM:1",)),
        Concept("OMIM:2", ("whatever",)),
        Concept("OMIM:3", ("pneumonia",)),
        Concept("OMIM:4", ("renamed",), xrefs=("MONDO:7",)),
        Concept("OMIM:5", ("withdrawn",), parents=("OMIM:3",)),
    ]
    kept = with_released_ids(default, released, {"OMIM:2": "MESH:D1"})
    found = [kept.find(f"OMIM:{number}").id for number in range(1, 6)]
    assert found == ["MESH:D3", "MESH:D1", "MESH:D6", "MESH:D5", "MESH:D6"]
