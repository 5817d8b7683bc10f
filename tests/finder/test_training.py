"""A user's own finder: trained, saved and loaded."""

import json
import pickle
from itertools import product

import numpy as np
import pytest
import torch

from nosolink import Linker, NosolinkError
from nosolink.data.documents import Annotation, Document
from nosolink.finder import Finder, NameMatcher, network
from nosolink.finder.names import mark
from nosolink.finder.tagger import Tagger
from nosolink.finder.tokens import Tokens
from nosolink.finder.training import train_finder
from nosolink.finder.words import genres

TEXT = "The orchard had leaf curl in May."


@pytest.fixture(scope="module")
def documents():
    openings = ["The orchard had ", "We saw ", "Growers reported "]
    return [
        Document("", a + name + b, (Annotation(len(a), len(a + name), name),))
        for a, name, b in product(openings, ["leaf curl", "scab", "root rot"], [" in May.", "."])
    ]


@pytest.fixture(scope="module")
def finder(documents, tiny):
    return train_finder(documents * 4, vocabulary=tiny.index.vocabulary, epochs=6)


def test_a_saved_finder_answers_as_it_did(finder, tiny, tiny_folder, tmp_path):
    finder.save(tmp_path / "own")
    linker = Linker.load(tiny_folder, finder=tmp_path / "own")
    assert [a.text for a in linker.annotate(TEXT)] == ["leaf curl"]
    for same in Linker(tiny.index, finder=finder), pickle.loads(pickle.dumps(linker)):
        assert same.annotate(TEXT) == linker.annotate(TEXT)
    assert linker.extend().finder is linker.restrict(prefix="MESH").finder is linker.finder


def test_going_on_from_the_shipped_finder(documents, tiny):
    tuned = train_finder(
        documents, start=Finder.shipped(), vocabulary=tiny.index.vocabulary, epochs=3
    )
    found = Linker(tiny.index, finder=tuned).annotate(f"{TEXT} She has pneumonia.")
    assert [a.text for a in found] == ["leaf curl", "pneumonia"]
    assert tuned.articles > Finder.shipped().articles


def test_numpy_and_torch_agree(finder):
    tokens = Tokens.of([TEXT, "Scab. We saw no root rot.\n\nMay"])
    numbers, traits = finder.words.numbers(tokens.keys), finder.words.trait_rows(tokens.words)
    marks, around = (
        mark(tokens, NameMatcher([("scab", False)]).match(tokens)),
        genres(numbers, tokens),
    )
    words = network.embed(finder.weights, numbers, traits)
    tagger = Tagger(len(finder.words.traits)).eval()
    tagger.load_state_dict({name: torch.tensor(w) for name, w in finder.weights.items()})
    theirs = tagger.embed(torch.tensor(numbers), torch.tensor(traits))[tokens.ids]
    theirs = tagger(theirs, torch.tensor(marks).float(), tokens.sentences, torch.tensor(around))
    ours = network.score(finder.weights, words, tokens, marks, around)
    np.testing.assert_allclose(ours, theirs.detach(), atol=1e-3)


def test_folders_that_cannot_be_opened(finder, tmp_path):
    with pytest.raises(NosolinkError, match="not a finder"):
        Finder.load(tmp_path)
    finder.save(tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(NosolinkError, match="damaged"):
        Finder.load(tmp_path)
    (tmp_path / "finder.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(NosolinkError, match="newer"):
        Finder.load(tmp_path)


def test_articles_without_annotations_are_refused():
    with pytest.raises(NosolinkError, match="no disease annotation"):
        train_finder([Document("1", TEXT)])
