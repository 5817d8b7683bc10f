"""Every release must open what the first one wrote. If these fail, do not rewrite the fixtures."""

import json
import shutil
import tarfile

import faiss
import numpy as np
import pytest

from nosolink import Concept, Linker, add_to_index
from nosolink.encoder import load_encoder
from nosolink.indexer import load_index

# What release 0.1.0 answered from the large fixture, and how sure it was.
ANSWERS = {
    "cold": (["L:6"], 0.9734),  # a homonym, settled by five articles to one
    "podagra": (["L:7"], 0.9452),  # a corpus mention
    "gouty chill": (["L:7", "L:5"], 0.9457),  # a composite
    "liver and bone metastases": (["L:2", "L:3"], 0.9605),  # one with parts
    "blocked sinuses": (["L:5"], 1),  # corrections
    "Spread-to-organ": (["L:2", "L:3"], 1),  # in any spelling that normalizes alike
    "spread to organs": (["L:2", "L:3"], 1),
    "cancer": (["L:2"], 1),
    "ward cough": (["L:9"], 0.9744),  # additions
    "big toe trouble": (["L:7"], 0.9193),
    "infection by viruses": (["L:4"], 0.9744),
    "57 12": (["F:57"], 0.8983),
}


@pytest.fixture
def large(format_1, tmp_path):
    """An index with a quantized store, corpus mentions, additions and corrections."""
    with tarfile.open(format_1.with_name("format-1-large.tar.xz")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "format-1-large.index"


def assert_whole(folder):
    linker = Linker.load(folder)
    for text, (ids, confidence) in ANSWERS.items():
        link = linker.link(text, explain=True)
        assert link.ids == ids and link.confidence > confidence - 0.15, text
        known = link.corrected or "look up: known" in link.explanation.route[1]
        assert text == "57 12" or known, text
    facts = linker.index.describe()
    assert (facts["corpus_mentions"], facts["corrections"]) == (5, 3)
    assert (facts["corpora"], facts["additions"][:2]) == (
        ("articles.txt",),
        ("more.csv", "fixes.csv"),
    )
    assert len(linker.index.provenance.articles) == 6
    assert linker.concept("L:33").id == "L:3" and linker.concept("X:2").parents == ("L:1",)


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


def test_it_opens_whole_and_is_not_changed(large, snapshot, command):
    assert hasattr(faiss.read_index(str(next(large.rglob("*.faiss")))), "base_index")
    before, entries = snapshot(large), set(large.rglob("*"))
    assert_whole(large)
    assert json.loads(command("info", large, "--format", "json")[1])["format"] == 1
    assert (snapshot(large), set(large.rglob("*"))) == (before, entries)


@pytest.mark.parametrize(
    "upgrade",
    [
        lambda folder: Linker.load(folder).save(folder, replace=True),
        lambda folder: add_to_index(folder, [Concept("L:10", ["Mumps"])]),
    ],
)
def test_a_change_brings_it_whole_to_the_latest_format(large, upgrade):
    upgrade(large)
    assert json.loads((large / "index.json").read_text())["format"] == 2
    assert len(list(large.glob("data-*"))) == 1
    assert_whole(large)


def test_its_names_gain_from_todays_normalizer(large):
    texts = ["liver metastasis", "liver and bone metastasis", "blocked sinus"]
    links = Linker.load(large).link_many(texts, threshold=0.95)
    assert [link.ids for link in links] == [["L:2"], ["L:2", "L:3"], ["L:5"]]


def test_its_vectors_are_those_of_todays_keys(large):
    index = load_index(large)
    expected = index.encoder.encode_keys(index.names.keys)
    np.testing.assert_allclose(index.vectors.take(index.names.vectors), expected, atol=1e-6)


def test_its_encoder_still_gives_the_stored_vectors(format_1):
    [data] = format_1.glob("data-*")
    stored = faiss.read_index(str(data / "vectors.faiss")).reconstruct_n()
    keys = json.loads((data / "strings.json").read_text())["keys"]
    scores = load_encoder(data / "encoder").encode_keys(keys) @ stored.T
    np.testing.assert_allclose(scores.max(axis=1), 1, atol=1e-6)


def test_it_can_be_restricted_and_added_to(format_1, tmp_path):
    folder = shutil.copytree(format_1, tmp_path / "index")
    add_to_index(folder, [Concept("LOCAL:2", ("Skin cancer",), parents=("D009369",))])
    cancers = Linker.load(folder).restrict(branch="MESH:D009369")
    assert cancers.link("skin cancer").ids == ["LOCAL:2"]


def test_its_corrections_can_be_mended_and_told_apart(large):
    add_to_index(large, corrections={"spread to organs": "L:7", "CANCER": "L:3", "cancer?": None})
    texts = ["Spread-to-organ", "cancer", "cancers", "CANCER", "cancer?"]
    links = Linker.load(large).link_many(texts)
    assert [link.ids for link in links] == [["L:7"], ["L:2"], ["L:2"], ["L:3"], []]
