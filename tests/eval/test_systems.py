"""The published systems and their baselines, on a tiny vocabulary."""

import logging
from types import SimpleNamespace

import pytest

from nosolink import Concept
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Annotation, Document
from nosolink.data.vocabularies import read_vocabulary
from nosolink.errors import NosolinkError
from nosolink.eval import evaluate
from nosolink.eval.systems import SYSTEMS, make_system
from nosolink.eval.systems.base import LabelledText
from nosolink.eval.systems.pairs import PairTable
from nosolink.eval.systems.word_vectors import tokenize

CANCER, BREAST, OVARIAN = "MESH:D009369", "MESH:D001943", "MESH:D010051"
WILSON, ECZEMA, ALZHEIMER = "MESH:D006527", "MESH:D003876", "MESH:D000544"
PNEUMONIA, HYPERTENSION = "MESH:D011014", "MESH:D006973"
# Nothing in their spelling gives these away.
JARGON = {
    "copper overload": WILSON,
    "itchy rash": ECZEMA,
    "senility": ALZHEIMER,
    "chest cold": PNEUMONIA,
    "HTN": HYPERTENSION,
    "mammary lump": BREAST,
}


def article(mentions, text=""):
    """Mentions are texts, or map texts to ids joined by "|"."""
    ids = {m: tuple(mentions[m].split("|")) if isinstance(mentions, dict) else () for m in mentions}
    return Document("1", text, tuple(Annotation(0, len(m), m, ids=ids[m]) for m in mentions))


def answers(system, *mentions, text=""):
    return [link.ids for link in system.link_documents([article(mentions, text)])[0]]


@pytest.fixture(scope="module")
def vocabulary(concepts):
    return Vocabulary(concepts)


@pytest.fixture(scope="module")
def make(vocabulary, request):
    def make(name, documents=(), **options):
        if name in ("word-vectors", "chang", "nguyen"):
            request.getfixturevalue("gensim")
        return make_system(name, vocabulary, documents, {k: str(v) for k, v in options.items()})

    return make


def test_exact_minds_case_and_lowercase_does_not(make):
    mentions = ("Breast Cancer", "breast cancer", "breast cancers")
    assert answers(make("exact"), *mentions) == [[BREAST], [], []]
    assert answers(make("lowercase"), *mentions) == [[BREAST], [BREAST], []]


def test_homonyms_are_all_predicted_by_look_up_and_the_preferred_one_by_ranking():
    vocabulary = Vocabulary([Concept("A", ("Type 2", "ANIRIDIA")), Concept("B", ("Aniridia",))])
    assert answers(make_system("lowercase", vocabulary), "aniridia") == [["B", "A"]]
    assert answers(make_system("tfidf", vocabulary), "aniridia") == [["B"]]


def test_dictionary_ignores_inflection_punctuation_and_spaces(make):
    found = answers(make("dictionary"), "Breast-cancers", "highblood pressure", "lung", "...")
    assert found == [[BREAST], [HYPERTENSION], [], []]


def test_dictionary_takes_the_commonest_meaning_of_a_training_mention(make):
    corpus = [
        article({"AD": ECZEMA}),
        *[article({"AD": ALZHEIMER, "BOC": f"{BREAST}|{OVARIAN}"})] * 2,
    ]
    assert answers(make("dictionary", corpus), "AD", "BOC") == [[ALZHEIMER], [BREAST, OVARIAN]]


def test_the_thesis_baselines_get_no_mentions_or_abbreviations_unless_asked(make, caplog):
    corpus, text = [article(JARGON)], "Wilson disease (WD) is rare."
    with caplog.at_level(logging.WARNING):
        assert answers(make("lowercase", corpus), "HTN", "WD", text=text) == [[], []]
    assert "ignores its corpus" in caplog.text
    helped = make("lowercase", corpus, mentions=True, abbreviations=True)
    assert answers(helped, "HTN", "WD", text=text) == [[HYPERTENSION], [WILSON]]


def test_tfidf_forgives_spelling_and_can_stem(make):
    assert answers(make("tfidf"), "pnuemonia") == [[PNEUMONIA]]
    plain, stemmed = (
        make("tfidf", stem=stem).link_documents([article(["cancers"])])[0][0]
        for stem in (False, True)
    )
    assert plain.confidence < stemmed.confidence == pytest.approx(1)


def test_tokens_are_nltks_and_need_no_download():
    assert tokenize("Wilson's X-linked (type 2), rare.") == (
        *("wilson", "'s", "x", "linked", "(", "type", "2", ")", ",", "rare", "."),
    )


def test_word_vectors_come_from_a_file(make, tmp_path):
    file = tmp_path / "vectors.txt"
    file.write_text("3 3\npneumonia 1 0 0\npneumonitis 1 0 0\nhypertension 0 1 0\n")
    assert answers(make("word-vectors", vectors=file), "Pneumonitis") == [[PNEUMONIA]]


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_system_links_names_and_survives_odd_mentions(make, name):
    system = make(name, [article(JARGON)])
    mentions = ["Wilson Disease", "", " ", "?", "中文", "Wilson Disease"]
    empty, links = system.link_documents([article([]), article(mentions)], top_k=3)
    assert empty == []
    assert [link.text for link in links] == mentions
    assert links[0].ids == links[-1].ids == [WILSON]
    assert links[1].ids == links[2].ids == []
    assert all(0 <= link.confidence <= 1 for link in links)


def test_candidates_are_distinct_and_a_threshold_abstains(make):
    system = make("tfidf")
    [[few]] = system.link_documents([article(["cancer of breast"])], top_k=3, threshold=0.99)
    assert few.ids == []
    assert len({candidate.id for candidate in few.candidates}) == len(few.candidates) == 3
    [[every]] = system.link_documents([article(["cancer of breast"])], top_k=100)
    scores = [candidate.score for candidate in every.candidates]
    assert len(scores) == 8
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("bm25", {}, "unknown system 'bm25'; known: exact"),
        ("tfidf", {"stemm": "true"}, "no option 'stemm'; it has: .*stem"),
        ("tfidf", {"stem": "maybe"}, "one of true, false"),
        ("chang", {"similarity": "dot"}, "one of cosine, matrix, none"),
        ("chang", {"filters": "0"}, "whole number from 1"),
        ("chang", {"epochs": "-1"}, "whole number from 0"),
        ("chang", {"similarity": "none", "join": "false"}, "no score"),
        ("chang", {"pretraining": "none"}, "needs a corpus"),
        ("nguyen", {"vectors": "absent.bin"}, "no such file"),
        ("word-vectors", {"vectors": __file__, "text": __file__}, "either vectors"),
    ],
)
def test_bad_options_are_named(make, name, options, message):
    with pytest.raises(NosolinkError, match=message):
        make(name, **options)


def test_a_positive_is_the_name_most_like_the_mention(vocabulary):
    table = PairTable(LabelledText(text, (c,)) for c in vocabulary for text in c.names)
    pairs = table.likest_names([LabelledText("atopic eczemas", (vocabulary.get(ECZEMA),))])
    assert [table.keys[row] for row in pairs.positives] == [("atopic", "eczema")]


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"encoders": "separate", "similarity": "matrix"},
        {"similarity": "matrix", "join": False},
        {"similarity": "none"},
        {"join": False, "activation": "tanh", "width": 2},
        {"pretraining": "exact", "tune_vectors": False},
        {"pretraining": "none"},
    ],
    ids=str,
)
def test_every_variant_of_chang_learns_its_corpus(make, variant):
    corpus = [article(JARGON)]
    untrained, trained = (
        make("chang", corpus, epochs=epochs, negatives=30, **variant) for epochs in (0, 150)
    )
    expected = [[id_] for id_ in JARGON.values()]
    assert answers(untrained, *JARGON) != expected
    assert answers(trained, *JARGON) == expected


def test_synonym_pretraining_brings_synonyms_together(make):
    def score(pretraining):
        system = make(
            "chang", pretraining=pretraining, pretraining_epochs=60, join=False, negatives=30
        )
        return system.network.score(
            system.network.encode_mentions([("hypertension",)]),
            system.network.encode_names([("high", "blood", "pressure")]),
        )

    assert score("synonyms") > score("exact") + 2


def test_chang_stops_when_development_no_longer_gains(make, monkeypatch, tmp_path, caplog):
    (file := tmp_path / "dev.txt").write_text("1|t|HTN\n1|a|x\n1\t0\t3\tHTN\tDisease\tD006973\n")
    falling = (SimpleNamespace(exact_set=rate) for rate in (0.5, 0.6, 0.4, 0.3))
    monkeypatch.setattr("nosolink.eval.systems.network.score", lambda *_: next(falling))
    with caplog.at_level(logging.INFO, "nosolink"):
        make("chang", [article(JARGON)], dev=file, pretraining="none", patience=2)
    assert "Keeping epoch 2" in caplog.text


def test_chang_gives_a_homonym_to_the_concept_that_its_corpus_uses(gensim):
    vocabulary = Vocabulary([Concept("A", ("Diabetes", "DM")), Concept("B", ("Myotonia", "DM"))])
    system = make_system("chang", vocabulary, [article({"myotonic": "B"})], {"epochs": "0"})
    assert answers(system, "DM") == [["B"]]


def test_the_seed_settles_the_result(make):
    first, again, other = (
        make("nguyen", epochs=1, seed=seed).link_documents([article(["lung"])])
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_nguyen_expands_then_looks_up_then_ranks(make):
    system = make("nguyen", [article(JARGON)], epochs=20)
    mentions = ["WD", "HTN", "hypertensionn"]
    [links] = system.link_documents([article(mentions, "Wilson disease (WD) is rare.")], top_k=2)
    assert [link.ids for link in links] == [[WILSON], [HYPERTENSION], [HYPERTENSION]]
    assert [link.confidence == 1 for link in links] == [True, True, False]
    assert all(len(link.candidates) == 2 for link in links)


def test_nguyen_pulls_synonyms_in_and_pushes_look_alikes_out(make):
    def margin(epochs):
        names = ["Breast Cancer", "Breast Neoplasms", "Ovarian Cancer"]
        anchor, synonym, look_alike = make("nguyen", epochs=epochs).network(
            list(map(tokenize, names))
        )
        return (anchor @ (synonym - look_alike)).item()

    assert margin(80) > max(0, margin(0)) + 0.1


@pytest.mark.parametrize(("name", "printed"), [("exact", 0.165), ("lowercase", 0.529)])
def test_the_look_ups_give_the_thesis_figures(data, name, printed):
    medic = read_vocabulary(data / "medic/medic_06Jul2012.txt")
    development = read_corpus(data / "ncbi/NCBIdevelopset_corpus.txt")
    found = evaluate(make_system(name, medic), development, medic)
    assert found.exact_set == pytest.approx(printed, abs=0.002)
