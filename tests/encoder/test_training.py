import logging

import numpy as np
import pytest
import torch

from nosolink import Concept, NosolinkError
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Annotation, Document
from nosolink.encoder import load_encoder, training
from nosolink.encoder.examples import Examples
from nosolink.encoder.fitting import fit
from nosolink.encoder.tower import Tower
from nosolink.encoder.training import train_encoder


def article(text, id_):
    return Document("1", text, (Annotation(0, len(text), text, ids=(id_,)),))


@pytest.fixture(scope="module")
def vocabulary(concepts):
    return Vocabulary(concepts)


def similarity(encoder, one, other):
    return float(np.dot(*encoder.encode([one, other])))


def test_it_learns_synonyms_and_mentions(vocabulary):
    documents = [article("copper overload", "OMIM:277900")]
    before = train_encoder([vocabulary], documents, epochs=0)
    after = train_encoder([vocabulary], documents, epochs=40)
    for pair in [("Pneumonia", "Lung Inflammation"), ("copper overload", "Wilson Disease")]:
        assert similarity(after, *pair) > similarity(before, *pair) + 0.2
    assert after.provenance.mentioned == {"OMIM:277900"}
    assert "MESH:D011014" in after.provenance.concepts


def test_a_seed_fixes_the_result(vocabulary):
    first, again, other = (train_encoder([vocabulary], epochs=2, seed=s) for s in (1, 1, 2))
    assert np.array_equal(first.codes, again.codes)
    assert not np.array_equal(first.codes, other.codes)


def test_a_full_card_is_passed_over_by_auto_and_named_by_cuda(vocabulary, monkeypatch, caplog):
    def to(tower, device):
        if device.type == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory.\nAdvice")
        return tower

    expected = train_encoder([vocabulary], epochs=2, device="cpu")
    monkeypatch.setattr(training, "torch_device", lambda _: torch.device("cuda"))
    monkeypatch.setattr(Tower, "to", to)
    assert np.array_equal(train_encoder([vocabulary], epochs=2).codes, expected.codes)
    assert "on the CPU, since the GPU failed: CUDA out of memory." in caplog.text
    with pytest.raises(NosolinkError, match=r"^the GPU failed: CUDA out of memory\.$"):
        train_encoder([vocabulary], device="cuda")


def test_it_goes_on_from_an_encoder(vocabulary):
    start = load_encoder()
    trained = train_encoder([vocabulary], start=start, epochs=1)
    assert np.dot(trained.encode(["gout"])[0], start.encode(["gout"])[0]) > 0.99
    assert trained.provenance.articles == start.provenance.articles


def test_the_best_epoch_is_kept():
    model = torch.nn.Linear(1, 1)
    scores, weights = iter([0.1, 0.9, 0.5]), []

    class Task:
        steps = 1

        def losses(self, rng):
            yield model.weight.sum()

    def score():
        weights.append(model.weight.item())
        return next(scores)

    fit(model, Task(), epochs=3, rate=0.1, score=score)
    assert model.weight.item() == weights[1] != weights[2]


def test_a_development_set_is_scored_but_not_learned(vocabulary, caplog):
    development = [article("breast tumours", "MESH:D001943")]
    with caplog.at_level(logging.INFO, "nosolink"):
        trained = train_encoder([vocabulary], development=development, epochs=2)
    assert "Keeping epoch" in caplog.text
    assert not trained.provenance.articles


def test_a_corpus_cannot_give_a_concepts_name_to_another(vocabulary):
    assert not len(Examples([vocabulary], [article("pneumonia", "MESH:D006973")]).mentions)


def test_another_vocabularys_twin_is_no_negative(vocabulary):
    examples = Examples([vocabulary, Vocabulary([Concept("HP:1", ("Pneumonia", "Lung fever"))])])
    label = dict(zip(examples.keys, examples.labels, strict=True))
    assert label["lung fever"] == label["lung inflammation"]


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_without_a_gpu_is_an_error(vocabulary):
    with pytest.raises(NosolinkError, match="CUDA build of torch"):
        train_encoder([vocabulary], device="cuda")


def test_train_build_and_link(run, tmp_path):
    vocabulary = tmp_path / "vocabulary.txt"
    vocabulary.write_text("D006073||Gout|Podagra\nD001249||Asthma|Wheezing Disease\n")
    assert run("train", vocabulary, "-o", tmp_path / "encoder", "--epochs", 3).returncode == 0
    run("build", vocabulary, "-o", tmp_path / "index", "--encoder", tmp_path / "encoder")
    done = run("link", "acute gout", "--index", tmp_path / "index", "--threshold", 0)
    assert "MESH:D006073" in done.stdout
    again = run("train", vocabulary, "-o", tmp_path / "encoder")
    assert again.returncode == 1 and "already exists" in again.stderr


def test_training_leaves_the_callers_random_numbers_alone(concepts):
    before = torch.get_rng_state()
    train_encoder([Vocabulary(concepts)], epochs=1, seed=7)
    assert torch.equal(torch.get_rng_state(), before)
