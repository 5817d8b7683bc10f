"""The spaCy component."""

import pickle
import shutil
import subprocess
import sys
from importlib.metadata import entry_points

import pytest
import spacy
from spacy.tokens import DocBin, Span

import nosolink.integrations.spacy  # noqa: F401
from nosolink import Linker

PATTERNS = {
    "atopic dermatitis": "DISEASE",
    "Alzheimer disease": "Disease",
    "AD": "DISEASE",
    "breast and ovarian cancer": "ENTITY",
    "pneumonia": "PROBLEM",
    "aspirin": "CHEMICAL",
}
TEXTS = [
    "Children with atopic dermatitis (AD) took aspirin.",
    "Nothing to link.",
    "Alzheimer disease (AD), breast and ovarian cancer, and pneumonia.",
]
IDS = [
    ["MESH:D003876", "MESH:D003876", ""],
    [],
    ["MESH:D000544", "MESH:D000544", "MESH:D001943|MESH:D010051", ""],
]


@pytest.fixture
def pipeline(tiny_folder):
    def pipeline(ruler="entity_ruler", factory="nosolink", **config):
        nlp = spacy.blank("en")
        patterns = [{"label": label, "pattern": text} for text, label in PATTERNS.items()]
        nlp.add_pipe(ruler).add_patterns(patterns)
        nlp.add_pipe(factory, config={"index": str(tiny_folder)} | config)
        return nlp

    return pipeline


def ids(docs):
    return [[ent.kb_id_ for ent in doc.ents] for doc in docs]


def links(docs):
    return [[ent._.nosolink for ent in doc.ents] for doc in docs]


def test_disease_entities_are_linked_in_their_context(pipeline):
    assert ids(map(pipeline(), TEXTS)) == IDS


def test_the_whole_link_is_on_the_span(pipeline, tiny):
    disease, _, chemical = pipeline(top_k=3)(TEXTS[0]).ents
    assert disease._.nosolink == (link := tiny.link("atopic dermatitis", top_k=3))
    assert disease._.kb_ents == [("MESH:D003876", link.confidence)]
    assert (chemical._.nosolink, chemical._.kb_ents) == (None, [])


def test_chosen_labels(pipeline):
    assert ids([pipeline(labels=["PROBLEM"])(TEXTS[2])]) == [["", "", "", "MESH:D011014"]]


def test_abstaining_clears_an_earlier_id(pipeline):
    doc = pipeline(threshold=1).get_pipe("nosolink")(pipeline()(TEXTS[2]))
    assert doc.ents[2].kb_id_ == ""
    assert doc.ents[2]._.nosolink.candidates


def test_a_span_group(pipeline):
    doc = pipeline("span_ruler", spans_key="ruler")(TEXTS[0])
    assert [span.kb_id_ for span in doc.spans["ruler"]] == IDS[0]


def test_an_overlong_entity_costs_no_other(pipeline):
    nlp = pipeline()
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "DISEASE", "pattern": "x" * 1001}])
    assert ids([nlp(f"atopic dermatitis {'x' * 1001}")]) == [["MESH:D003876", ""]]


def test_pipe_links_a_batch_at_a_time(pipeline, monkeypatch):
    calls = []

    def link_documents(linker, documents, real=Linker.link_documents, **options):
        calls.append(len(found := real(linker, documents, **options)))
        return found

    monkeypatch.setattr(Linker, "link_documents", link_documents)
    assert ids(pipeline().pipe(TEXTS * 3, batch_size=5)) == IDS * 3
    assert calls == [5, 4]


def test_links_survive_a_doc_bin(pipeline):
    nlp = pipeline()
    docs = list(nlp.pipe(TEXTS))
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    read = list(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert (ids(read), links(read)) == (IDS, links(docs))


@pytest.mark.parametrize("text", ["stage IV breast cancer", "?pneumonia", "no pneumonia", "TBD"])
def test_every_field_survives_a_doc_bin(pipeline, tiny, text):
    nlp = pipeline(roll_up="MESH:D009369")
    doc = nlp.make_doc(text)
    doc.ents = [Span(doc, 0, len(doc), "DISEASE")]
    stored = DocBin(docs=[nlp(doc)], store_user_data=True).to_bytes()
    expected = Linker(tiny.index, roll_up="MESH:D009369").link(text)
    assert links(DocBin().from_bytes(stored).get_docs(nlp.vocab)) == [[expected]]


def test_a_row_that_the_first_release_saved_is_still_a_link(pipeline):
    span = pipeline()(TEXTS[0]).ents[0]
    link, row = span._.nosolink, span._.nosolink_row
    del row["reason"], row["excluded"]
    row["parts"] = [{"text": part.text, **part.candidate.to_dict()} for part in link.parts]
    assert span._.nosolink == link


def test_a_saved_pipeline_keeps_its_id_space_and_roll_up(pipeline, tmp_path):
    nlp = pipeline(to="MONDO", roll_up=["MESH:D006527"])
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "DISEASE", "pattern": "Wilson disease"}])
    nlp.to_disk(tmp_path / "saved")
    for each in (nlp, spacy.load(tmp_path / "saved")):
        mapped, unmapped = each("Wilson disease or atopic dermatitis").ents
        assert (mapped.kb_id_, mapped._.nosolink.roll_up[0].id) == ("MONDO:0010200", "MESH:D006527")
        assert (unmapped.kb_id_, unmapped._.nosolink.reason) == ("", "no mapping")


def test_entities_found_elsewhere(pipeline):
    nlp = pipeline()
    stored = DocBin(docs=nlp.pipe(TEXTS, disable=["nosolink"])).to_bytes()
    nlp.remove_pipe("entity_ruler")
    assert ids(nlp.pipe(DocBin().from_bytes(stored).get_docs(nlp.vocab))) == IDS


def test_a_saved_pipeline_holds_its_index(pipeline, tiny_folder, tmp_path):
    index, saved = shutil.copytree(tiny_folder, tmp_path / "index"), tmp_path / "saved"
    pipeline(index=str(index)).to_disk(saved)
    shutil.rmtree(index)
    spacy.load(saved).to_disk(saved)
    assert ids(spacy.load(saved).pipe(TEXTS)) == IDS


def test_a_used_pipeline_pickles(pipeline):
    nlp = pipeline()
    nlp(TEXTS[0])
    assert ids(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == IDS


PROCESSES = """
import multiprocessing, sys, spacy
import nosolink.integrations.spacy

if __name__ == "__main__":
    nlp, texts = spacy.load(sys.argv[1]), sys.argv[2:] * 2
    def linked(**options):
        docs = nlp.pipe(texts, batch_size=3, **options)
        return [[(e.kb_id_, e._.nosolink, e._.nosolink_assertion) for e in d.ents] for d in docs]
    alone = linked()
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        multiprocessing.set_start_method(method, force=True)
        assert linked(n_process=2) == alone
    print(alone[0][1][0])
"""


@pytest.mark.parametrize("factory", ["nosolink", "nosolink_annotate"])
def test_n_process_after_the_parent_has_searched_on_two_threads(
    pipeline, environment, tmp_path, factory
):
    pipeline(factory=factory, top_k=3).to_disk(tmp_path / "saved")
    (script := tmp_path / "script.py").write_text(PROCESSES)
    command = [sys.executable, script, tmp_path / "saved", *TEXTS]
    environment |= {"OMP_NUM_THREADS": "2"}
    assert subprocess.check_output(command, env=environment, timeout=120).strip() == b"MESH:D003876"


@pytest.mark.skipif(not entry_points(name="nosolink"), reason="nosolink is not installed")
def test_the_examples_in_the_docs_need_no_import(examples, environment, tmp_path):
    code = "\n".join(examples("spacy.md"))
    assert "import nosolink" not in code and "from nosolink" not in code
    code += "nlp.to_disk('saved'); print(spacy.load('saved')('atopic dermatitis').ents[0].kb_id_)"
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert printed.startswith(examples("spacy.md", "text")[0])
    assert printed.endswith("AD MESH:D003876 Dermatitis, Atopic\nMESH:D003876\n")
