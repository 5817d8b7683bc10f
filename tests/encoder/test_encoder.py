import json
import subprocess
import sys

import numpy as np
import pytest

from nosolink import NosolinkError
from nosolink.encoder import load_encoder
from nosolink.encoder.ngram import hashed_codes


@pytest.fixture(scope="module")
def encoder():
    return load_encoder()


def test_vectors_have_unit_length_and_blank_text_has_none(encoder):
    vectors = encoder.encode(["asthma", "qzxv wvkk", "肺炎", "?!"])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 0], abs=1e-5)


def test_an_unseen_word_is_near_its_own_variant(encoder):
    word, variant, other = encoder.encode(["qzxvjkw", "qzxvjkwo", "wpfkzzq"])
    assert word @ variant > word @ other + 0.3


def test_meaning_counts_as_well_as_spelling(encoder):
    renal, kidney, retinal = encoder.encode(["renal injury", "kidney damage", "retinal injury"])
    assert renal @ kidney > renal @ retinal


def test_a_vector_depends_on_neither_batch_nor_word_order(encoder):
    alone = encoder.encode(["chronic kidney failure"])[0]
    among = encoder.encode(["failure to thrive", "Kidney Failure, Chronic", "gout"])[1]
    assert np.array_equal(alone, among)


def test_the_unstored_vectors_never_change():
    assert hashed_codes(256)[-1, -4:].tolist() == [86, -31, -103, -56]


def test_saving_keeps_vectors_and_provenance(encoder, tmp_path):
    encoder.save(tmp_path / "copy")
    copy = load_encoder(tmp_path / "copy")
    assert np.array_equal(copy.encode(["gout"]), encoder.encode(["gout"]))
    assert copy.provenance == encoder.provenance
    with pytest.raises(NosolinkError, match="already exists"):
        encoder.save(tmp_path / "copy")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("weights.safetensors", "oops", "damaged"),
        ("encoder.json", "[", "damaged"),
        ("encoder.json", json.dumps({"format": 99, "architecture": "ngram"}), "newer"),
    ],
)
def test_a_bad_folder_is_named(encoder, tmp_path, file, content, cause):
    encoder.save(tmp_path / "copy")
    (tmp_path / "copy" / file).write_text(content)
    with pytest.raises(NosolinkError, match=cause):
        load_encoder(tmp_path / "copy")


def test_linking_imports_neither_torch_nor_scikit_learn(tiny_folder):
    program = (
        "import sys, nosolink, nosolink.cli;"
        f"assert nosolink.Linker.load({str(tiny_folder)!r}).link('severe pnuemonia').ids;"
        "assert not {'torch', 'sklearn'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
