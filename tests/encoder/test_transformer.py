"""Transformers as encoders: a tiny random BERT, and one real model from the hub."""

import json
import pickle
import shutil
import string
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer
from typer.testing import CliRunner

from nosolink import Linker
from nosolink.arrays import unit
from nosolink.cli import app
from nosolink.data.concepts import Vocabulary
from nosolink.encoder import load_encoder
from nosolink.encoder.training import train_encoder
from nosolink.encoder.transformer_tower import TransformerTower
from nosolink.errors import NosolinkError
from nosolink.indexer import build_index

KEYS = ["high blood pressure", "gout", "high blood pressure", "lung inflammation"]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """A plain Hugging Face folder, as SapBERT's is."""
    folder = tmp_path_factory.mktemp("bert")
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.mark.parametrize(("name", "pooling"), [("SapBERT", "cls"), ("SapBERT-mean-token", "mean")])
def test_sapbert_pools_as_it_was_trained_to(bert, tmp_path, name, pooling):
    folder = shutil.copytree(bert, tmp_path / name)
    expected = load_encoder(bert, pooling=pooling).encode(KEYS)
    assert load_encoder(folder).encode(KEYS) == pytest.approx(expected)


@pytest.mark.parametrize("pooling", [None, "cls", "mean", "max"])
def test_pooling_is_as_chosen_and_is_saved(bert, tmp_path, pooling):
    inputs = BertTokenizer.from_pretrained(bert)("gout", return_tensors="pt")
    states = BertModel.from_pretrained(bert)(**inputs).last_hidden_state.detach().numpy()
    pooled = {"cls": states[:, 0], "mean": states.mean(1), "max": states.max(1)}[pooling or "mean"]
    load_encoder(bert, pooling=pooling).save(tmp_path / "saved")
    assert np.allclose(load_encoder(tmp_path / "saved").encode(KEYS)[1], unit(pooled), atol=1e-5)


def test_an_index_holds_its_own_copy_of_the_model(bert, tmp_path):
    model = shutil.copytree(bert, tmp_path / "model")
    (vocabulary := tmp_path / "medic.txt").write_text("D011014||Pneumonia\nD006073||Gout\n")
    tuned, index = tmp_path / "tuned", tmp_path / "index"
    for command in (
        ["train", vocabulary, "-o", tuned, "--encoder", model, "--pooling", "max", "--epochs", 0],
        ["build", vocabulary, "-o", index, "--encoder", tuned, "--device", "cpu"],
    ):
        CliRunner().invoke(app, list(map(str, command)), catch_exceptions=False)
    expected = load_encoder(model, pooling="max").encode(KEYS)
    shutil.rmtree(model)
    shutil.rmtree(tuned)
    linker = Linker.load(index)
    assert np.allclose(linker.index.encoder.encode(KEYS), expected, atol=1e-5)
    assert linker.link("pneumonias", threshold=0).ids == ["MESH:D011014"]


def test_pickling_threads_and_empty_batches(bert):
    encoder = pickle.loads(pickle.dumps(load_encoder(bert)))
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(encoder.encode, [[key] for key in KEYS])))
    assert np.allclose(alone, encoder.encode(KEYS), atol=1e-5)
    assert encoder.encode([]).shape == (0, 16)


def test_auto_goes_on_with_the_cpu_when_the_card_fails(bert, monkeypatch, caplog):
    encoder = load_encoder(bert).to("cpu")
    expected, encode = encoder.encode(KEYS), encoder.model.encode

    def on_a_full_card(keys, device, **options):
        if device == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory.\nAdvice")
        return encode(keys, device=device, **options)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(encoder.model, "encode", on_a_full_card)
    encoder.to("auto")
    assert np.allclose([encoder.encode(KEYS), encoder.encode(KEYS)], expected)
    assert caplog.text.count("the GPU failed: CUDA out of memory.") == 1


def test_fine_tuning_learns_and_leaves_the_start_alone(bert, concepts):
    def margin(encoder):
        name, synonym, other = encoder.encode(["hypertension", "high blood pressure", "pneumonia"])
        return name @ (synonym - other)

    start = load_encoder(bert)
    assert np.allclose(TransformerTower([], start, 0).embed(KEYS), start.encode(KEYS), atol=1e-5)
    before = margin(start)
    tuned = train_encoder([Vocabulary(concepts)], start=start, epochs=40, rate=0.01)
    assert margin(start) == before
    assert margin(tuned) > before + 0.1


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("config.json", {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}),
        ("modules.json", [{"idx": 0, "name": "0", "path": "", "type": "own.Module"}]),
    ],
)
def test_code_that_comes_with_a_model_is_never_run(bert, tmp_path, file, content):
    model = shutil.copytree(bert, tmp_path / "model")
    (model / file).write_text(json.dumps(content))
    (model / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(NosolinkError, match="never runs"):
        load_encoder(model)
    assert not (tmp_path / "ran").exists()


def test_mistakes_are_named(bert, concepts, tmp_path):
    with pytest.raises(NosolinkError, match="not an encoder"):
        load_encoder(str(tmp_path / "absent"))
    with pytest.raises(NosolinkError, match="pooling can only be chosen"):
        load_encoder(pooling="cls")
    with pytest.raises(NosolinkError, match="name an encoder to start from"):
        train_encoder([Vocabulary(concepts)], architecture="transformer")
    model = shutil.copytree(bert, tmp_path / "model")
    (model / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(NosolinkError, match="not a model that can be opened"):
        load_encoder(model)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "nosolink.encoder.transformer")
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(NosolinkError, match=r"no such folder.*\[transformers\] extra"):
        load_encoder("sentence-transformers/all-MiniLM-L6-v2")


def test_a_hub_model_links_by_meaning(concepts):
    try:
        encoder = load_encoder("sentence-transformers/all-MiniLM-L6-v2")
    except NosolinkError as error:
        if not isinstance(error.__cause__, OSError):
            raise
        pytest.skip("the model hub is out of reach")
    linker = Linker(build_index(concepts, encoder=encoder))
    assert linker.link("mammary carcinoma", threshold=0).ids == ["MESH:D001943"]
