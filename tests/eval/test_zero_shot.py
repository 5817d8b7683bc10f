"""Withholding concepts. Every word of the withheld one has "zz" in it, and no other word does."""

import json
from functools import partial

import numpy as np
import pytest
from typer.testing import CliRunner

from nosolink import Concept, NosolinkError
from nosolink.cli import app
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Annotation, Document
from nosolink.encoder.ngram_tower import NgramTower
from nosolink.encoder.training import train_encoder
from nosolink.eval.evaluation import alone
from nosolink.eval.withholding import Material, bag
from nosolink.eval.zero_shot import withhold_share, withhold_test_concepts

TEST = [alone("zzfever", "W-old")]


def mention(text, *ids, parts=()):
    return Annotation(0, len(text), text, ids=ids, parts=parts)


def material(concepts, mark="zz"):
    """`concepts`, and a concept W that turns up by every route. `mark` spells its words."""

    def z(*names):
        return tuple(name.replace("zz", mark) for name in names)

    main = [
        *concepts,
        Concept("W", z("zzfever zzpox", "zzrash", "ZP"), alt_ids=("W-old",), xrefs=("X:cited",)),
        Concept("homonym", ("Measles", "Rubeola", *z("zzpox, zzfevers")), parents=("W",)),
    ]
    second = [
        Concept("W", z("zzsameid"), xrefs=("X:chained",)),
        Concept("X:citing", z("zzciting"), xrefs=("W-old",)),
        Concept("X:cited", z("zzcited")),
        Concept("X:named", z("zzother", "zzrash")),
        Concept("X:kept", ("Mumps", "Epidemic Parotitis", "ZP")),
    ]
    third = [Concept("X:chained", z("zzchained")), Concept("Y", z("zzsameid", "zzfurther"))]
    mentions = (
        mention(*z("zzmention"), "W-old"),
        mention(*z("zzmention"), "homonym"),
        mention(*z("zzjoint measles"), "homonym", "W"),
        mention(*z("zzrash"), "homonym"),
        mention("AB", "homonym"),
        mention("morbilli", "homonym"),
    )
    (text,) = z("Cases of azzone bzztwo (AB).")
    main.append(Concept("W", z("azzone bzztwo")))
    return Material(list(map(Vocabulary, (main, second, third))), [Document("1", text, mentions)])


def test_nothing_of_a_withheld_concept_reaches_training(concepts, monkeypatch):
    """Anchors, synonyms and hard negatives all go through the tower."""
    keys, encoders, given = set(), [], []
    forward = NgramTower.forward
    monkeypatch.setattr(NgramTower, "forward", lambda s, k: keys.update(k) or forward(s, k))

    def train(vocabularies, documents, epochs=1):
        given.append(repr(([v.concepts for v in vocabularies], documents)))
        encoders.append(train_encoder(vocabularies, documents, epochs=epochs))
        return encoders[-1]

    whole = material(concepts)
    control = train(whole.vocabularies, whole.documents)
    assert any("zz" in key for key in keys), "the test must be able to see a leak"
    for seen in (keys, encoders, given):
        seen.clear()
    result = withhold_test_concepts(whole, TEST, train=train, control=control)

    assert {"morbilli", "rubeola", "epidemic parotitis"} <= keys
    assert not [key for key in keys if "zz" in key or key in ("zp", "ab")]
    assert len(given) == 2
    assert not [text for text in given if "zz" in text or "'W'" in text]
    for encoder in encoders:
        assert not [feature for feature in encoder.features if b"zz" in feature.tobytes()]
        assert not {"W", "W-old"} & encoder.provenance.concepts
    assert result.withheld == 1
    assert result.evaluations["withheld"].exact_set == 1, "it is still indexed"


def test_the_weights_do_not_depend_on_what_the_withheld_concept_is_called(concepts):
    """Which covers feature statistics, and any route that the test above does not think of."""
    kept = [material(concepts, mark).without_concepts({"W"}) for mark in ("zz", "cancer")]
    one, other = (train_encoder(m.vocabularies, m.documents, epochs=1) for m in kept)
    assert np.array_equal(one.features, other.features)
    assert np.array_equal(one.codes, other.codes)
    assert np.array_equal(one.scales, other.scales)


def test_a_share_is_seeded_and_its_queries_are_neither_trained_on_nor_indexed(concepts):
    trained = set()

    def train(vocabularies, documents, epochs=0):
        trained.update(bag(name) for v in vocabularies for c in v for name in c.names)
        return train_encoder(vocabularies, documents, epochs=0)

    def queries(result, key):
        return {o.mention.text: o.mention.ids[0] for o in result.evaluations[key].outcomes}

    whole = Material([Vocabulary(concepts), Vocabulary(concepts)])
    result = withhold_share(whole, 0.5, seed=1, train=train)
    withheld, seen = queries(result, "withheld"), queries(result, "seen")
    indexed = result.evaluations["withheld"].vocabulary
    assert (result.withheld, len(indexed)) == (4, 8)
    assert not trained & {bag(name) for id_ in withheld.values() for name in indexed.get(id_).names}
    assert {bag(indexed.get(id_).name) for id_ in seen.values()} <= trained
    known = trained | {bag(name) for concept in indexed for name in concept.names}
    assert not known & set(map(bag, withheld | seen))
    assert queries(withhold_share(whole, 0.5, seed=1, train=train), "withheld") == withheld
    assert queries(withhold_share(whole, 0.5, seed=2, train=train), "withheld") != withheld


def test_splits_with_nothing_to_measure_are_refused(concepts):
    whole, train = Material([Vocabulary(concepts)]), partial(train_encoder, epochs=0)
    with pytest.raises(NosolinkError, match="no gold id"):
        withhold_test_concepts(whole, TEST, train=train)
    with pytest.raises(NosolinkError, match="between 0 and 1"):
        withhold_share(whole, 10, train=train)
    with pytest.raises(NosolinkError, match="too few concepts"):
        withhold_share(whole, 0.01, train=train)


def test_the_command(concepts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.txt").write_text("".join(f"{c.id}||{'|'.join(c.names)}\n" for c in concepts))
    (tmp_path / "t.txt").write_text("1|t|Pneumonias\n1\t0\t10\tPneumonias\tDisease\tD011014\n")

    def zero_shot(arguments):
        command = f"zero-shot v.txt --epochs 1 {arguments}"
        return CliRunner().invoke(app, command, catch_exceptions=False).stdout

    figures = json.loads(zero_shot("--test t.txt --format json"))
    for key in ("withheld", "seen", "untrained", "nearest", "tfidf"):
        assert (figures[key]["mentions"], figures[key]["exact_set"]) == (1, 1)
    assert "withheld from training: 4 of 8" in zero_shot("--share 0.5")
    with pytest.raises(NosolinkError, match="either --test or --share"):
        zero_shot("--test t.txt --share 0.5")
