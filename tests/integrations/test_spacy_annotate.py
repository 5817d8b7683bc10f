"""The spaCy component that needs no other model."""

import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import nosolink.integrations.spacy  # noqa: F401

NOTE = "😷 Has pneumonia.\r\nNo hypertension. Her mother had breast and ovarian cancer."
FOUND = [
    ("pneumonia", "MESH:D011014", "present"),
    ("hypertension", "MESH:D006973", "negated"),
    ("breast and ovarian cancer", "MESH:D001943|MESH:D010051", "family"),
]


@pytest.fixture
def pipeline(tiny_folder):
    def pipeline(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("nosolink_annotate", config={"index": str(tiny_folder)} | config)
        return nlp

    return pipeline


def found(spans):
    return [(span.text, span.kb_id_, span._.nosolink_assertion) for span in spans]


def test_a_blank_pipeline_finds_and_links(pipeline, tiny):
    doc, empty = pipeline(top_k=3).pipe([NOTE, ""])
    assert found(doc.ents) == found(doc.spans["nosolink"]) == FOUND
    assert doc._.nosolink == (expected := tiny.annotate(NOTE, top_k=3))
    assert [ent._.nosolink for ent in doc.ents] == [annotation.link for annotation in expected]
    assert doc.ents[0]._.kb_ents == [("MESH:D011014", expected[0].confidence)]
    assert (empty.ents, empty._.nosolink) == ((), [])


def test_diseases_within_one_token_are_all_kept(pipeline):
    nlp = pipeline()
    words = ["Has", "pneumonia;no-hypertension", "today"]
    doc = nlp(Doc(nlp.vocab, words))
    spans = doc.spans["nosolink"]
    assert [span.text for span in spans] == [words[1]] * 2
    assert [span._.nosolink.text for span in spans] == ["pneumonia", "hypertension"]
    assert [doc.text[a.start : a.end] for a in doc._.nosolink] == ["pneumonia", "hypertension"]
    assert found(doc.ents) == [(words[1], "MESH:D011014", "present")]


def test_earlier_entities_stay_unless_a_disease_is_found_anew(pipeline):
    nlp = pipeline()
    doc = nlp.make_doc(NOTE)
    earlier = {"pneumonia": "PROBLEM", "mother": "DISEASE", "cancer": "DISEASE"}
    doc.ents = [
        Span(doc, t.i, t.i + 1, earlier[t.text], kb_id="X:1") for t in doc if t.text in earlier
    ]
    for _ in range(2):
        doc = nlp(doc)
        assert found(doc.ents) == [
            ("pneumonia", "X:1", None),
            FOUND[1],
            ("mother", "X:1", None),
            FOUND[2],
        ]
        assert found(doc.spans["nosolink"]) == FOUND


def test_settings(pipeline):
    doc = pipeline(label="PROBLEM", spans_key="sc", to="MONDO")("He has Wilson disease.")
    assert [(span.label_, span.kb_id_) for span in doc.spans["sc"]] == [
        ("PROBLEM", "MONDO:0010200")
    ]


def test_annotations_survive_saving(pipeline):
    doc = (nlp := pipeline())(NOTE)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [binned] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    for read in binned, Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes()):
        assert found(read.ents) == found(read.spans["nosolink"]) == FOUND
        assert read._.nosolink == doc._.nosolink
    assert found(pickle.loads(pickle.dumps(nlp))(NOTE).ents) == FOUND


def test_a_saved_pipeline_holds_its_finder(pipeline, odd_finder, tmp_path):
    finder, saved = shutil.copytree(odd_finder, tmp_path / "finder"), tmp_path / "saved"
    (nlp := pipeline(finder=str(finder))).to_disk(saved)
    shutil.rmtree(finder)
    spacy.load(saved).to_disk(saved)
    assert found(spacy.load(saved)(NOTE).ents) == found(nlp(NOTE).ents) != FOUND
