"""`Linker.annotate` with the shipped finder."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosolink import Concept, Linker, NosolinkError
from nosolink.data.documents import Annotation, Document
from nosolink.eval import evaluate_finding
from nosolink.search import annotate

NOTE = "She has breast cancer and no pneumonia. Her father had Alzheimer disease."
ABSTRACT = (
    "We treated 80 patients with atopic dermatitis (AD) against tumor necrosis factor (TNF). "
    "AD improved in most, and TNF fell."
)


def found(linker, text):
    return [annotation.text for annotation in linker.annotate(text)]


def test_spans_ids_and_assertions(tiny):
    assert [(a.text, a.ids, a.assertion) for a in tiny.annotate(NOTE)] == [
        ("breast cancer", ["MESH:D001943"], "present"),
        ("pneumonia", ["MESH:D011014"], "negated"),
        ("Alzheimer disease", ["MESH:D000544"], "family"),
    ]


def test_an_annotation_as_json(tiny):
    row = json.loads(json.dumps(tiny.annotate(NOTE, top_k=3)[1].to_dict()))
    assert NOTE[row["start"] : row["end"]] == row["text"] == "pneumonia"
    assert (row["ids"], row["assertion"], len(row["candidates"])) == (
        ["MESH:D011014"],
        "negated",
        3,
    )


def test_offsets_are_those_of_the_text_as_given(builtin):
    text = "\ufeff😀 İİ\r\n\r\nShe has Sjo\u0308gren’s syndrome and breast\r\ncancer."
    spans = [text[a.start : a.end] for a in builtin.annotate(text)]
    assert spans == ["Sjo\u0308gren’s syndrome", "breast\r\ncancer"]


@settings(deadline=None, max_examples=60)
@given(
    st.lists(
        st.text(max_size=6)
        | st.sampled_from([" no ", " pneumonia", "\n", ": ", ". ", "(AD)", "\ud800"])
    )
)
def test_any_text_gives_spans_in_order(tiny, pieces):
    text, done = "".join(pieces), 0
    for annotation in tiny.annotate(text):
        assert done <= annotation.start < annotation.end
        assert text[annotation.start : (done := annotation.end)] == annotation.text


def test_batching_changes_nothing(tiny, monkeypatch):
    texts = [NOTE, "", ABSTRACT * 60, " \n", "pneumonia", ABSTRACT]
    together = tiny.annotate_many(texts)
    assert together == [tiny.annotate(text) for text in texts]
    monkeypatch.setattr(annotate, "_BATCH", 100)
    assert together == tiny.annotate_many(iter(texts))
    assert tiny.annotate_many([]) == []


def test_a_short_form_follows_its_long_form(tiny):
    annotations = tiny.annotate(ABSTRACT)
    assert [a.text for a in annotations] == ["atopic dermatitis", "AD", "AD"]
    assert {id_ for a in annotations for id_ in a.ids} == {"MESH:D003876"}


def test_a_disease_that_the_vocabulary_lacks_has_no_id(tiny):
    [annotation] = tiny.annotate("The patient was diagnosed with multiple sclerosis.")
    assert (annotation.text, annotation.ids) == ("multiple sclerosis", [])


@pytest.mark.parametrize("name", ["Zorblax", "vantrel", "purple wobble", "krellow type 4"])
def test_a_name_that_a_vocabulary_adds_is_found(tiny, name):
    linker = tiny.extend([Concept("LAB:1", (name,))])
    for text in f"We studied {name} in a cohort of children.", f"{name} was seen in 3 of 40 mice.":
        assert [(a.text, a.ids) for a in linker.annotate(text)] == [(name, ["LAB:1"])]


def test_a_span_is_no_verb_and_starts_with_a_word(builtin):
    for text in (
        "He doesn't have asthma.",
        "She hasn’t had asthma.",
        "(-) asthma",
        "We ruled out asthma.",
    ):
        assert [(a.text, a.assertion) for a in builtin.annotate(text)] == [("asthma", "negated")]


def test_clinical_layouts(builtin):
    text = "PMH: T2DM, HTN\nMeds: metformin\nProblems:\n- asthma\n- gout\nA/P: CHEST PAIN"
    assert found(builtin, text) == ["T2DM", "HTN", "asthma", "gout", "CHEST PAIN"]


def test_a_span_stays_within_its_list_item(builtin):
    assert found(builtin, "Exclusion:\n- HIV\n- Hepatitis B\n- Age < 18") == ["HIV", "Hepatitis B"]


def test_corrections_branches_and_id_spaces(tiny):
    corrected = tiny.extend(corrections={"pneumonia": "MESH:D006973"})
    assert corrected.annotate(NOTE)[1].ids == ["MESH:D006973"]
    cancers = tiny.restrict(branch="MESH:D009369")
    assert [a.ids for a in cancers.annotate(NOTE)] == [["MESH:D001943"], [], []]
    [mapped] = Linker(tiny.index, to="MONDO").annotate("No sign of Wilson disease.")
    assert (mapped.ids, mapped.assertion) == (["MONDO:0010200"], "negated")


def test_bad_input_is_refused(tiny):
    with pytest.raises(NosolinkError, match="1,000,001 characters is over the limit"):
        tiny.annotate_many([NOTE, "a" * 1_000_001])
    with pytest.raises(NosolinkError, match="must be a string"):
        tiny.annotate(None)
    with pytest.raises(NosolinkError, match="not one string"):
        tiny.annotate_many(NOTE)


def test_scores_from_raw_text(tiny):
    gold = [("breast cancer", "MESH:D001943"), ("no pneumonia", "MESH:D011014")]
    marked = [Annotation(NOTE.find(t), NOTE.find(t) + len(t), t, ids=(id_,)) for t, id_ in gold]
    scores = evaluate_finding(tiny, [Document("1", NOTE, tuple(marked))])
    assert (scores.span_f1, scores.end_to_end_f1, scores.learned) == (0.4, 0.8, 0)


def test_finding_needs_no_torch(tiny_folder, environment):
    script = f"""
import sys, nosolink
assert nosolink.Linker.load({str(tiny_folder)!r}).annotate({NOTE!r})
assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)


def test_the_manuals_first_example(examples, own_cache, capsys):
    exec(examples("annotating.md")[0], {})
    assert capsys.readouterr().out == examples("annotating.md", "text")[0]


def test_ca_is_a_cancer_only_after_a_site_that_suggests_one(builtin):
    assert found(builtin, "FHx: mother with breast ca.") == ["breast ca"]
    assert found(builtin, "Renal Ca excretion was normal.") == []
