"""The scorer, on links whose figures can be worked out by hand."""

from dataclasses import replace

import pytest

from nosolink import Candidate, Concept, Link, Linker, NosolinkError, Part
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Annotation, Document
from nosolink.data.vocabularies import read_vocabulary
from nosolink.eval import Background, evaluate, evaluate_predictions
from nosolink.eval.removal import without_concepts
from nosolink.indexer import build_index

VOCABULARY = Vocabulary(
    [
        Concept("A", ("asthma",), alt_ids=("old A", "shared")),
        Concept("B", ("bronchitis",), alt_ids=("shared",)),
        Concept("C", ("croup",)),
        Concept("D", ("dengue",)),
    ]
)


def article(id_, *mentions, text=None):
    """Each mention is its text and then its gold ids."""
    spans = (
        Annotation(10 * i, 10 * i + len(words), words, ids=tuple(ids))
        for i, (words, *ids) in enumerate(mentions)
    )
    return Document(id_, text or f"Article {id_}", tuple(spans))


class Scripted:
    """Answers each text with (ids, confidence, further candidates), each id one letter."""

    def __init__(self, **answers):
        self.answers, self.given = answers, []

    def link_documents(self, documents, *, top_k, threshold):
        self.given += documents
        least = 0.5 if threshold is None else threshold
        return [[self.link(m.text, least) for m in document.mentions] for document in documents]

    def link(self, text, threshold):
        ids, confidence, more = self.answers.get(text, ("", 0.0, ""))
        candidates = tuple(Candidate(id_, id_, id_, 1.0) for id_ in ids + more)
        parts = tuple(Part(text, c) for c in candidates[: len(ids)] if confidence >= threshold)
        return Link(text, confidence, parts, candidates)


@pytest.mark.parametrize(
    ("gold", "predicted", "exact", "any_id"),
    [
        (["A"], "A", 1, 1),
        (["A"], "B", 0, 0),
        (["A"], "", 0, 0),
        (["old A"], "A", 1, 1),
        (["shared"], "A", 1, 1),
        (["shared"], "B", 1, 1),
        (["shared"], "AB", 0, 1),
        (["A", "old A"], "A", 1, 1),
        (["A", "C"], "CA", 1, 1),
        (["A", "C"], "A", 0, 1),
        (["A"], "AC", 0, 1),
        (["A", "missing"], "A", 0, 1),
    ],
)
def test_exact_set_and_any_id(gold, predicted, exact, any_id):
    system = Scripted(x=(predicted, 1.0, ""))
    figures = evaluate(system, [article("1", ("x", *gold))], VOCABULARY).to_dict()
    assert (figures["exact_set"], figures["any_id_at_1"]) == (exact, any_id)
    assert figures["outside_vocabulary"] == ("missing" in gold)


def test_ranks_documents_and_unlabelled_mentions():
    system = Scripted(a=("A", 1, ""), b=("C", 1, "DB"), c=("D", 1, ""), junk=("B", 1, ""))
    documents = [
        article("1", ("a", "A"), ("a", "A"), ("b", "B"), ("junk",)),
        article("2", ("c", "C"), ("nothing", "D")),
        article("3"),
    ]
    figures = evaluate(system, documents, VOCABULARY).to_dict()
    assert (figures["mentions"], figures["unlabelled"], figures["answered"]) == (5, 1, 4)
    assert figures["exact_set"] == figures["any_id_at_1"] == 2 / 5
    assert figures["any_id_at_5"] == 3 / 5
    assert figures["mrr"] == pytest.approx((1 + 1 + 1 / 3) / 5)
    # {A, C} for {A, B}, and {D} for {C, D}
    assert figures["document_precision"] == 2 / 3
    assert figures["document_recall"] == 2 / 4
    assert figures["document_f1"] == 4 / 7


def test_intervals_resample_articles_and_not_mentions():
    system = Scripted(right=("A", 1, ""), wrong=("B", 1, ""))
    mentions = [("right", "A")] * 200 + [("wrong", "A")] * 200

    def width(size):
        documents = [article(str(i), *mentions[i : i + size]) for i in range(0, 400, size)]
        rate = evaluate(system, documents, VOCABULARY).overall.rates["exact_set"]
        assert rate.low < rate.value == 0.5 < rate.high
        return rate.high - rate.low

    assert width(1) == pytest.approx(2 * 1.96 * 0.5 / 400**0.5, abs=0.015)
    assert width(25) == pytest.approx(2 * 1.96 * 0.5 / 16**0.5, abs=0.07)


def test_the_system_sees_no_ids_subtypes_or_parts():
    composite = Annotation(0, 1, "x", "CompositeMention", ("A", "B"), ("a", "b"))
    system = Scripted()
    evaluate(system, [Document("1", "x", (composite,))], VOCABULARY)
    assert system.given == [Document("1", "x", (Annotation(0, 1, "x"),))]


@pytest.fixture
def graded():
    """Right at 0.95, 0.95 and 0.65; wrong at 0.85, 0.65 and 0.15; and one with no answer."""
    system = Scripted(
        a=("A", 0.95, ""),
        b=("B", 0.85, ""),
        c=("A", 0.65, ""),
        d=("B", 0.65, ""),
        e=("B", 0.15, ""),
    )
    return system, [article("1", *((text, "A") for text in "aabcdef"))], VOCABULARY


@pytest.mark.parametrize(
    ("precision", "threshold", "coverage"),
    [(0.97, 0.95, 2 / 7), (0.7, 0.95, 2 / 7), (0.6, 0.65, 5 / 7), (0.5, 0.15, 6 / 7)],
)
def test_threshold_for_a_precision_never_splits_a_tie(graded, precision, threshold, coverage):
    point = evaluate(*graded, precision=precision).abstaining.for_precision
    assert (point.threshold, point.coverage) == (threshold, coverage)


def test_calibration_error(graded):
    gaps = 2 * 0.05 + 0.85 + 2 * 0.15 + 0.15
    assert evaluate(*graded).abstaining.calibration_error == pytest.approx(gaps / 6)


def test_a_threshold_costs_accuracy_but_leaves_the_curve(graded):
    free, strict = evaluate(*graded), evaluate(*graded, threshold=0.85)
    assert (free.exact_set, strict.exact_set) == (3 / 7, 2 / 7)
    assert strict.to_dict()["answered"] == 3
    assert strict.abstaining == free.abstaining


def test_no_threshold_may_give_the_precision():
    result = evaluate(Scripted(x=("B", 1, "")), [article("1", ("x", "A"))], VOCABULARY)
    assert result.to_dict()["abstaining"]["for_precision"] is None


def test_distinct_non_diseases_are_refused_at_the_systems_own_default():
    drugs = tuple(Annotation(0, 1, text, "Chemical") for text in ("Low", "low", "low", "high"))
    document = article("1", ("x", "A"))
    document = replace(document, annotations=document.annotations + drugs)
    result = evaluate(Scripted(low=("A", 0.2, ""), high=("A", 0.9, "")), [document], VOCABULARY)
    assert result.to_dict()["abstaining"]["refused"] == {
        "non_diseases": {"mentions": 2, "share": 0.5}
    }


def test_mentions_of_removed_concepts_are_counted(tiny):
    documents = [article("1", ("pneumonia", "MESH:D011014"), ("Wilson disease", "OMIM:277900"))]
    result = evaluate(tiny, documents, removal=True)
    assert result.exact_set == 1
    assert result.abstaining.refusals["removed_concepts"].mentions == 2


def test_removal_takes_out_those_concepts_and_nothing_else():
    index = build_index(VOCABULARY, [article("0", ("wheezing", "A"), ("barking cough", "C"))])
    left = without_concepts(index, {"shared"})
    assert left.ids == ["C", "D"]
    assert set(left.names.texts) == {"croup", "barking cough", "dengue"}
    with pytest.raises(NosolinkError, match="none would be left"):
        without_concepts(left, {"C", "D"})


def test_subsets():
    training = [article("0", ("wheezing", "old A"))]
    mentions = [
        ("Wheezing", "A"),
        ("Asthmas", "A"),
        ("asthmas", "A"),
        ("CP", "C"),
        ("breakbone fever", "D"),
        ("croup or dengue", "C", "D"),
        ("wheezing", "missing"),
    ]
    documents = [article("1", *mentions, text="Children with croup (CP).")]
    background = Background.of(VOCABULARY, training)
    result = evaluate(Scripted(), documents, VOCABULARY, background=background)
    assert [outcome.subsets for outcome in result.outcomes] == [
        {"seen"},
        {"seen", "refined"},
        {"seen"},
        {"unseen", "refined", "abbreviations"},
        {"unseen", "refined", "novel"},
        {"unseen", "refined", "novel", "composites"},
        set(),
    ]
    assert result.subsets["unseen"].mentions == 3
    assert list(evaluate(Scripted(), documents, VOCABULARY).subsets) == [
        "abbreviations",
        "composites",
    ]


@pytest.mark.parametrize("learner", ["index", "encoder"])
def test_it_says_when_test_articles_were_learned(learner):
    from nosolink.encoder.training import train_encoder

    learned = [article("1", ("wheezing", "A"), text="Wheezing in winter")]
    if learner == "index":
        index = build_index(VOCABULARY, learned)
    else:
        index = build_index(VOCABULARY, encoder=train_encoder([VOCABULARY], learned, epochs=0))
    fresh = article("2", ("croup", "C"))
    result = evaluate(Linker(index), [replace(learned[0], id="renumbered"), fresh])
    assert result.warnings[0].startswith("1 of the 2 test articles were trained on")
    assert result.subsets["seen"].mentions == result.subsets["unseen"].mentions == 1
    assert evaluate(Linker(index), [fresh]).warnings == []


def test_predictions_are_paired_by_offsets_in_any_order():
    gold = [article("1", ("a", "A"), ("b", "B"), ("c", "C")), article("2", ("d", "D"))]
    a, b, _ = gold[0].annotations
    stray = Annotation(90, 91, "d", ids=("D",))
    predicted = [Document("1", "", (stray, b, replace(a, ids=("old A",))))]
    figures = evaluate_predictions(predicted, gold, VOCABULARY).to_dict()
    assert figures["exact_set"] == 2 / 4
    assert (figures["document_precision"], figures["document_recall"]) == (2 / 3, 2 / 4)
    assert figures["abstaining"] is None
    with pytest.raises(NosolinkError, match="no prediction has the article id and offsets"):
        evaluate_predictions([article("9", ("a", "A"))], gold, VOCABULARY)


def test_what_cannot_be_scored_is_refused(tiny):
    with pytest.raises(NosolinkError, match="no disease annotation with an id"):
        evaluate(tiny, [article("1", ("x",))])
    with pytest.raises(NosolinkError, match="needs a vocabulary"):
        evaluate(Scripted(), [article("1", ("x", "A"))])
    with pytest.raises(NosolinkError, match="fractions"):
        evaluate(tiny, [article("1", ("x", "A"))], precision=97)


def test_the_test_sets_have_their_known_sizes(data):
    from benchmarks import corpora

    medic = read_vocabulary(corpora.medic(data))
    sizes = []
    for corpus in corpora.corpora(data):
        test = read_corpus(corpus.test)
        background = Background.of(medic, read_corpus(corpus.train, corpus.development))
        result = evaluate_predictions(test, test, medic, background=background)
        assert result.exact_set == 1
        refined = result.subsets["refined"].mentions
        sizes.append((result.overall.mentions, result.outside_vocabulary, refined))
    assert sizes == [(960, 0, 220), (4363, 76, 691)]
