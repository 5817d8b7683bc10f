"""Mentions as people write them, linked with the built-in vocabulary."""

import pytest

from nosolink import Concept, Linker

ASTHMA, GOUT, FEVER, COUGH = "MESH:D001249", "MESH:D006073", "MESH:D005334", "MESH:D003371"
PNEUMONIA, HYPERTENSION, TYPE_2 = "MESH:D011014", "MESH:D006973", "MESH:D003924"
BREAST, HIV, MIGRAINE = "MESH:D001943", "MESH:D015658", "MESH:D008881"


def said(parts):
    return [(part.candidate.id, part.assertion) for part in parts]


@pytest.mark.parametrize(
    ("text", "ids", "denied"),
    [
        ("no gout", [], [GOUT]),
        ("gout ruled out", [], [GOUT]),
        ("gout (ruled out)", [], [GOUT]),
        ("gout-free", [], [GOUT]),
        ("absence of fever", [], [FEVER]),
        ("no fever, cough or asthma", [], [FEVER, COUGH, ASTHMA]),
        ("fever and cough denied", [], [FEVER, COUGH]),
        ("HTN, no gout, asthma", [HYPERTENSION, ASTHMA], [GOUT]),
        ("asthma without fever, cough or gout", [ASTHMA], [FEVER, COUGH, GOUT]),
        ("no fever but cough", [COUGH], [FEVER]),
        ("no fever; cough", [COUGH], [FEVER]),
        ("Gout: no, asthma: yes", [ASTHMA], [GOUT]),
        ("asthma, HIV negative", [ASTHMA], [HIV]),
        ("HIV-", [], [HIV]),
        ("non-HIV pneumonia", [PNEUMONIA], [HIV]),
        ("nonasthmatic", [], [ASTHMA]),
        ("no MESH:D006073", [], [GOUT]),
    ],
)
@pytest.mark.parametrize("threshold", [None, 0])
def test_a_denied_disease_is_excluded(builtin, text, ids, denied, threshold):
    link = builtin.link(text, threshold=threshold)
    assert (link.ids, said(link.excluded)) == (ids, [(id_, "negated") for id_ in denied])
    assert link.reason == (None if ids else "negated")


@pytest.mark.parametrize(
    "text",
    [
        "family history of gout",
        "FH: gout",
        "mother with gout",
        "gout (father)",
        "gout in her maternal grandmother",
        "brother possibly has gout",
    ],
)
def test_a_relatives_disease_is_excluded(builtin, text):
    link = builtin.link(text, threshold=0)
    assert (link.ids, link.reason) == ([], "family history")
    assert said(link.excluded) == [(GOUT, "family")]


def test_a_patient_can_share_a_relatives_disease(builtin):
    link = builtin.link("asthma; mother has asthma")
    assert said(link.parts + link.excluded) == [(ASTHMA, "present"), (ASTHMA, "family")]


@pytest.mark.parametrize(
    "text", ["?gout", "gout?", "r/o gout", "probable gout", "gout cannot be ruled out"]
)
def test_a_suspected_disease_is_given_and_marked(builtin, text):
    assert said(builtin.link(text).parts) == [(GOUT, "uncertain")]


@pytest.mark.parametrize(
    ("text", "id_"),
    [
        ("severe migraine without aura", "MESH:D020326"),
        ("relapsed non-Hodgkin lymphoma", "MESH:D008228"),
        ("non small cell lung ca", "MESH:D002289"),
        ("nonalcoholic fatty liver disease, NOS", "MESH:D065626"),
        ("breast cancer, triple negative, stage 2", "MESH:D064726"),
        ("ER-positive, HER2-negative breast cancer", BREAST),
    ],
)
def test_a_cue_within_a_name_or_a_biomarker_denies_nothing(builtin, text, id_):
    link = builtin.link(text)
    assert (link.ids, link.excluded) == ([id_], ())


def test_a_plus_sign_is_no_denial(builtin):
    link = builtin.link("HIV+")
    assert link.ids and not link.excluded


@pytest.mark.parametrize(
    ("text", "qualifiers", "relation"),
    [
        ("Stage IIIB/IV breast tumor", ("stage iiib/iv",), "broader"),
        ("newly diagnosed breast tumor, grade 2", ("newly diagnosed", "grade 2"), "broader"),
        ("breast neoplasm, unspecified site", ("unspecified site",), "exact"),
        ("patients with breast tumors", ("patients with",), "exact"),
        ("breast tumor", (), "exact"),
    ],
)
def test_qualifiers_are_set_aside_and_reported(builtin, text, qualifiers, relation):
    [part] = builtin.link(text).parts
    assert (part.candidate.id, part.qualifiers, part.relation) == (BREAST, qualifiers, relation)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("uncontrolled type 1 diabetes", "uncontrolled type 2 diabetes"),
        ("severe hepatitis A", "severe hepatitis E"),
        ("relapsed acute myeloid leukemia", "relapsed chronic myeloid leukemia"),
        ("refractory anemia, NOS", "anemia, NOS"),
    ],
)
def test_words_that_make_another_disease_are_no_qualifiers(builtin, one, other):
    first, second = builtin.link_many([one, other])
    assert first.ids and second.ids and first.ids != second.ids


def test_a_narrower_name_gives_a_broader_answer():
    linker = Linker.build([Concept("A:1", ("anemia",), narrower=("favism",))])
    assert [linker.link(t).parts[0].relation for t in ("anemia", "favism")] == ["exact", "broader"]


@pytest.mark.parametrize(
    "text",
    [
        "asthma; gout; migraine",
        "asthma|gout|migraine",
        "asthma\ngout\nmigraine",
        "1. Asthma 2. Gout 3. Migraine",
        "(a) asthma, (b) gout, (c) migraine",
        "- asthma\n- gout\n- migraine",
        "Asthma. Gout. Migraine.",
        "severe asthma, ibuprofen, gout (2019) and migraine",
        "asthma/gout/migraine",
        "; ".join(["asthma", "gout", "migraine"] * 30),
        ", ".join(["asthma", "gout", "migraine"] * 30),
    ],
)
def test_each_item_of_a_list_is_read_on_its_own(builtin, text):
    assert builtin.link(text).ids == [ASTHMA, GOUT, MIGRAINE]


def test_a_name_with_separators_stays_whole_in_a_list(builtin):
    link = builtin.link("asthma, hand, foot and mouth disease, diabetes mellitus, type 2")
    assert link.ids == [ASTHMA, "MESH:D006232", TYPE_2]


def test_single_gives_one_item_of_a_list(builtin):
    assert len(builtin.link("asthma; gout", single=True).ids) == 1


@pytest.mark.parametrize(
    "text",
    [
        "MESH:D003924",
        "d003924",
        "MeSH D003924",
        "mondo_0005148",
        "https://identifiers.org/mesh:D003924",
        "http://purl.obolibrary.org/obo/MONDO_0005148",
        "E11",
        "ICD-10: E11.9",
        "E119 type 2 diabetes",
        "diabetes (E11)",
    ],
)
def test_an_id_is_looked_up(builtin, text):
    assert builtin.link(text).ids == [TYPE_2]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("MESH:D999999", "unknown id"),
        ("https://example.org/gout", "unknown id"),
        ("gout (MESH:D001249)", "ambiguous"),
        ("CP", "ambiguous"),
        ("#N/A", "placeholder"),
        ("not applicable", "placeholder"),
        ("healthy adult volunteers", "placeholder"),
        ("ALT", "not a disease"),
        ("stage IV", "not a disease"),
        ("-", "blank"),
    ],
)
def test_a_refusal_has_its_reason(builtin, text, reason):
    link = builtin.link(text)
    assert (link.ids, link.reason) == ([], reason)
    yields = reason not in ("unknown id", "blank")
    assert bool(builtin.link(text, threshold=0).ids) == yields


def test_a_users_own_short_forms_and_ids_outrank_the_shipped_tables():
    linker = Linker.build([
        Concept("LAB:7", ("alanine aminotransferase excess", "ALT")),
        Concept("H001", ("mitral stenosis", "MS")),
        Concept("H002", ("multiple sclerosis",)),
    ])  # fmt: skip
    links = linker.link_many(["ALT", "MS", "H002", "no LAB:7"], threshold=0)
    assert [link.ids for link in links] == [["LAB:7"], ["H001"], ["H002"], []]


def test_a_correction_matches_before_reading(builtin):
    assert builtin.extend(corrections={"no gout": ASTHMA}).link("No gout").ids == [ASTHMA]


def test_an_article_outranks_the_table_of_short_forms(builtin):
    link = builtin.link("no MS", context="We studied mitral stenosis (MS).")
    assert said(link.excluded) == [("MESH:D008946", "negated")]


def test_a_restricted_linker_reads_with_all_the_names(builtin):
    cancers = builtin.restrict(branch="MESH:D009369")
    assert cancers.link("gout; stage II breast cancer; no lymphoma").ids == [BREAST]


def test_a_word_that_denies_one_thing_denies_no_other(builtin):
    for text, said, denied in [
        ("afebrile and tachycardic", ["Tachycardia"], ["Fever"]),
        ("cough, afebrile, anicteric", ["Cough"], ["Fever", "Jaundice"]),
        ("afebrile seizure", ["Seizures"], []),
    ]:
        link = builtin.link(text)
        assert [part.candidate.name for part in link.parts] == said
        assert [part.candidate.name for part in link.excluded] == denied
