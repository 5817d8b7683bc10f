"""The CNN encoder and its word vectors."""

import sys

import numpy as np
import pytest

from nosolink import Linker
from nosolink.data.concepts import Vocabulary
from nosolink.encoder import load_encoder
from nosolink.encoder.cnn_tower import CnnTower
from nosolink.encoder.training import train_encoder
from nosolink.encoder.word2vec import read_word2vec, train_word2vec, untrained_cnn
from nosolink.encoder.words import Windows, WordVectors
from nosolink.errors import NosolinkError

KEYS = ["breast cancer", "cancer", "cancer breast", "unheard of high blood pressure", ""]


@pytest.fixture(scope="module")
def trained(concepts):
    return train_encoder([Vocabulary(concepts)], architecture="cnn", epochs=30)


def test_windows_stay_inside_their_sequence():
    tokens, cells, starts = Windows.over([["a", "b"], ["a"]], 3)
    assert tokens == ["a", "b"]
    assert cells.tolist() == [[0, 1, 2], [1, 2, 0], [0, 1, 0]]
    assert starts.tolist() == [0, 2]


def test_an_unknown_word_matches_itself_and_no_other():
    first, other, again = WordVectors.empty().of(["zyx", "xyz", "zyx"])
    assert np.array_equal(first, again)
    assert abs(first @ other) < 0.3 < first @ first


def test_training_brings_synonyms_together(concepts, trained):
    def margin(encoder):
        name, synonym, other = encoder.encode(["hypertension", "high blood pressure", "pneumonia"])
        return name @ (synonym - other)

    untrained = train_encoder([Vocabulary(concepts)], architecture="cnn", epochs=0)
    assert margin(trained) > margin(untrained) + 0.1


def test_numpy_torch_and_the_saved_copy_agree(trained, tmp_path):
    vectors = trained.encode_keys(KEYS)
    trained.save(tmp_path / "cnn")
    assert np.array_equal(load_encoder(tmp_path / "cnn").encode_keys(KEYS), vectors)
    assert np.allclose(CnnTower(KEYS, trained, 0).embed(KEYS), vectors, atol=1e-5)
    assert np.allclose([trained.encode_keys([key])[0] for key in KEYS], vectors, atol=1e-5)
    assert not np.allclose(vectors[0], vectors[2], atol=1e-3)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz"])
def test_word2vec_files_are_read_and_keyed_as_names_are(gensim, tmp_path, name):
    written = gensim.models.KeyedVectors(2)
    written.add_vectors(["Tumours", "tumor"], np.array([[3, 0], [0, 3]], np.float32))
    written.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    assert read_word2vec(tmp_path / name).of(["tumor"]).tolist() == [[0, 1]]
    assert untrained_cnn([], [], tmp_path / name, None).vectors.of(["tumor"]).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    "content", ["", "cancer 1 0\n", "2 2\ncancer 1 0\n", "1 2\ncancer nan 0\n"]
)
def test_a_bad_word2vec_file_is_named(gensim, tmp_path, content):
    (file := tmp_path / "v.txt").write_text(content)
    with pytest.raises(NosolinkError, match=r"v\.txt: "):
        read_word2vec(file)


def test_vectors_are_trained_on_the_text_and_the_names(gensim, concepts, tmp_path):
    (text := tmp_path / "text.txt").write_text("copper builds up\n")
    vectors = train_word2vec([Vocabulary(concepts)], [], text, str.split)
    assert {"copper", "Pneumonia"} <= set(vectors.rows)
    assert np.allclose(np.linalg.norm(vectors.matrix, axis=1), 1)


def test_train_then_build_then_link(gensim, run, tmp_path):
    (vocabulary := tmp_path / "medic.txt").write_text(
        "D011014||Pneumonia|Lung Inflammation\nD006973||Hypertension|High Blood Pressure\n"
    )
    (vectors := tmp_path / "v.txt").write_text("2 4\npneumonia 1 0 0 0\npneumonitis 1 0 0 0\n")
    encoder, index = tmp_path / "cnn", tmp_path / "index"
    assert run("train", vocabulary, "-o", encoder, "--word-vectors", vectors).returncode == 0
    assert run("build", vocabulary, "-o", index, "--encoder", encoder).returncode == 0
    assert Linker.load(index).search(["pneumonitis"], 1)[0][0].id == "MESH:D011014"


def test_without_gensim_the_error_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(NosolinkError, match=r"gensim is not installed.*make gensim.*conda-forge"):
        read_word2vec(tmp_path / "vectors.txt")
