"""Every release must open what the first one wrote. If these fail, do not rewrite the fixture."""

import faiss
import numpy as np
import pytest

from nosolink import Concept, Linker, add_to_index
from nosolink.data.text import normalize
from nosolink.encoder import load_encoder
from nosolink.indexer import load_index


@pytest.mark.parametrize(
    ("mention", "id_"),
    [
        ("Wilson disease", "MESH:D006527"),
        ("beta thalassemia", "MESH:D017086"),
        ("type 2 diabetes mellitus", "MESH:D003924"),
        ("hepatolenticular degenerative disease", "MESH:D006527"),
        ("mammary tumor", "MESH:D001943"),
        ("ward cough", "LOCAL:1"),
        ("copper trouble", "MESH:D006527"),
    ],
)
def test_it_links(format_1, mention, id_):
    assert Linker.load(format_1).link(mention, threshold=0).ids == [id_]


def test_its_keys_are_what_normalization_gives_today(format_1):
    names = load_index(format_1).names
    assert list(map(normalize, names.texts)) == names.keys


def test_its_encoder_still_gives_the_stored_vectors(format_1):
    [data] = format_1.glob("data-*")
    names = load_index(format_1).names
    stored = faiss.read_index(str(data / "vectors.faiss")).reconstruct_n()
    vectors = load_encoder(data / "encoder").encode(names.texts)
    np.testing.assert_allclose(vectors, stored[names.vectors], atol=1e-6)


def test_it_can_be_restricted_and_added_to(folder):
    add_to_index(folder, [Concept("LOCAL:2", ("Skin cancer",), parents=("D009369",))])
    cancers = Linker.load(folder).restrict(branch="MESH:D009369")
    assert cancers.link("skin cancer").ids == ["LOCAL:2"]
