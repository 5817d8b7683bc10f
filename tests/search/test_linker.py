import gc
import json
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosolink import Concept, Linker, NosolinkError, add_to_index
from nosolink.data.documents import Annotation, Document
from nosolink.indexer import build_index

TEXTS = ["gout", "severe renal trouble", "MS", "lung and skin cancers", "aspirin", "", "astma"]


def document(text, *mentions):
    return Document("1", text, tuple(Annotation(0, 0, mention) for mention in mentions))


def test_a_link_says_what_matched(tiny):
    row = json.loads(json.dumps(tiny.link("Wilson's disease").to_dict()))
    assert row["ids"] == ["MESH:D006527"] and 0.5 < row["confidence"] <= 1
    assert row["candidates"] == [
        {
            "id": "MESH:D006527",
            "name": "Hepatolenticular Degeneration",
            "matched": "Wilson Disease",
            "score": 1.0,
            "xrefs": ["OMIM:277900", "MONDO:0010200"],
        }
    ]


@pytest.mark.parametrize("k", [1, 2, 8, 50])
@pytest.mark.parametrize("text", ["cancer", "lung tumour", "breast and ovarian cancer"])
def test_top_k_is_k_distinct_concepts(tiny, concepts, text, k):
    for candidates in (tiny.search([text], top_k=k)[0], tiny.link(text, top_k=k).candidates):
        assert len({c.id for c in candidates}) == len(candidates) == min(k, len(concepts))


def test_a_concept_with_many_names_does_not_crowd_out_the_rest(concepts):
    crowd = Concept("X:1", tuple(f"gout type {n}" for n in range(5000)))
    found = Linker(build_index([crowd, *concepts])).search(["gout"], top_k=5)[0]
    assert found[0].id == "X:1" and len({candidate.id for candidate in found}) == 5


def test_search_can_rank_the_whole_vocabulary(builtin):
    found = builtin.search(["gout"], top_k=10**6)[0]
    assert {candidate.id for candidate in found} == set(builtin.index.ids)
    assert [c.score for c in found] == sorted((c.score for c in found), reverse=True)


@pytest.mark.parametrize("top_k", [1, 12])
def test_an_answer_does_not_depend_on_the_batch(builtin, top_k):
    padding = [f"{name} of the arm" for name in builtin.index.names.texts[::300]]
    together = builtin.link_many(TEXTS + padding, top_k=top_k)
    assert together == [builtin.link(text, top_k=top_k) for text in TEXTS + padding]


def test_top_k_does_not_change_the_decision(builtin):
    for one, ten in zip(builtin.link_many(TEXTS), builtin.link_many(TEXTS, top_k=10), strict=True):
        assert (one.parts, one.confidence) == (ten.parts, ten.confidence)
        assert one.candidates == ten.candidates[:1]


def test_ties_do_not_depend_on_the_order_of_rows():
    twins = [Concept("X:2", ("gout",)), Concept("X:1", ("gout",))]
    for concepts in (twins, twins[::-1]):
        link = Linker(build_index(concepts)).link("gout", top_k=2, threshold=0)
        assert [candidate.id for candidate in link.candidates] == ["X:1", "X:2"]
        assert link.confidence < 0.75


def test_a_homonym_goes_to_the_concept_whose_own_name_it_is():
    concepts = [Concept("X:1", ("Pruritus", "Itch")), Concept("X:2", ("Itch", "Scabies"))]
    assert Linker(build_index(concepts)).link("itch").ids == ["X:2"]


def test_a_homonym_is_settled_by_the_articles_other_mentions():
    shared = "myeloid syndrome"
    linker = Linker(
        build_index([Concept("X:1", ("gout", shared)), Concept("X:2", ("acne", shared))])
    )
    for other, id_ in (("gout", "X:1"), ("acne", "X:2")):
        assert linker.link_documents([document("", shared, other)])[0][0].ids == [id_]
        assert linker.link(shared, context=f"All of them had {other}.").ids == [id_]


def test_an_undefined_short_form_takes_another_mention(tiny):
    for other, id_ in (
        ("atopic dermatitis", "MESH:D003876"),
        ("Alzheimer disease", "MESH:D000544"),
    ):
        assert tiny.link_documents([document("", "AD", other)])[0][0].ids == [id_]
        assert tiny.link("AD", context=f"We studied {other}. AD is common.").ids == [id_]


def test_an_undefined_short_form_falls_back_on_initials(tiny):
    assert tiny.link("HBP", threshold=0).ids == ["MESH:D006973"]


def test_a_short_form_of_many_meanings_is_less_sure(builtin):
    assert builtin.link("CD").confidence < 0.5 < builtin.link("COPD").confidence


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("tuberculosus", "tuberculosis"), ("osteoperosis", "osteoporosis"), ("migriane", "migraine")],
)
def test_a_slip_is_mended_to_the_likelier_word(builtin, typed, meant):
    assert builtin.link(typed).ids == builtin.link(meant).ids != []


def test_each_part_names_its_words(tiny):
    link = tiny.link("breast and ovarian cancer")
    assert [(part.text, part.candidate.id) for part in link.parts] == [
        ("breast cancer", "MESH:D001943"),
        ("ovarian cancer", "MESH:D010051"),
    ]
    assert len(tiny.link("breast and ovarian cancer", single=True, threshold=0).ids) == 1


def test_a_corpus_teaches_names_and_composites(concepts):
    ids = ("MESH:D011014", "MESH:D006973")
    taught = (
        Annotation(0, 0, "copper overload", ids=("OMIM:277900",)),
        Annotation(0, 0, "hypertensive pneumopathy", ids=ids),
    )
    linker = Linker(build_index(concepts, [Document("1", "", taught)]))
    assert linker.link("copper overload").ids == ["MESH:D006527"]
    assert set(linker.link("hypertensive pneumopathy").ids) == set(ids)
    assert len(linker.link("hypertensive pneumopathy", single=True, threshold=0).ids) == 1


def test_abstaining_still_shows_candidates(builtin):
    link = builtin.link("aspirin", top_k=3)
    assert link.ids == [] and len(link.candidates) == 3
    assert builtin.link("aspirin", threshold=0).ids == [link.candidates[0].id]


def test_a_vocabulary_of_other_things_is_not_refused():
    drugs = [Concept(f"X:{name}", (name,)) for name in ("aspirin", "ibuprofen", "warfarin sodium")]
    assert Linker(build_index(drugs)).link("sodium warfarin").ids == ["X:warfarin sodium"]


@pytest.mark.parametrize("text", ["", "  \t", "?!", "---"])
def test_blank_text_has_no_answer(tiny, text):
    assert tiny.link(text, threshold=0, top_k=3).to_dict()["candidates"] == []
    assert tiny.search([text]) == [[]]


@pytest.mark.parametrize("text", ["肺炎", "пневмония", "🤒"])
def test_another_script_gets_no_id(builtin, text):
    assert builtin.link(text).ids == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda linker: linker.link("gout", top_k=0), "top_k"),
        (lambda linker: linker.link("gout", threshold=50), "probability"),
        (lambda linker: linker.link(None), "string"),
        (lambda linker: linker.link("a" * 1001), "limit"),
        (lambda linker: linker.link_many("gout"), "list"),
        (lambda linker: linker.link_many(["gout"], contexts=[]), "contexts"),
    ],
)
def test_bad_arguments_are_named(tiny, call, cause):
    with pytest.raises(NosolinkError, match=cause):
        call(tiny)


WORDS = st.sampled_from(["AD", "(AD)", "and", "/", "of", "cancer", "breast", "X", "2", "é", ","])
PROSE = st.lists(WORDS, max_size=12).map(" ".join) | st.text(max_size=60)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(PROSE, PROSE)
def test_any_text_gets_a_probability(tiny, text, context):
    link = tiny.link(text, context=context, top_k=2, threshold=0)
    assert 0 <= link.confidence <= 1
    assert bool(link.ids) == bool(link.candidates)


def test_texts_with_one_key_keep_their_own_case_and_article(builtin):
    texts, contexts = ["PDA2", "pda2", "PDA2"], [None, None, "Patent ductus arteriosus 2."]
    alone = [builtin.link(text, context=c) for text, c in zip(texts, contexts, strict=True)]
    assert builtin.link_many(texts, contexts=contexts) == alone
    assert len({link.confidence for link in alone}) == 3


def test_a_slip_is_mended_alike_whichever_concept_comes_first():
    names = [("glass fever",), ("acute glassy cell",)]
    links = [
        Linker.build(map(Concept, ids, names, strict=True)).link("glasy") for ids in ("AB", "BA")
    ]
    assert links[0].candidates[0].name == links[1].candidates[0].name


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_whole_table_is_not_taken_for_its_column_names(tiny, library):
    module, columns = import_module(library), {"diagnosis": ["pneumonia"]}
    table = module.table(columns) if library == "pyarrow" else module.DataFrame(columns)
    for call in (tiny.link_many, tiny.search, lambda t: tiny.link_many(["a"], contexts=t)):
        with pytest.raises(NosolinkError, match="must be one column"):
            call(table)


def test_no_call_touches_the_collector(concepts, tmp_path, monkeypatch):
    for name in ("disable", "enable", "set_threshold", "freeze"):
        monkeypatch.setattr(gc, name, lambda *_, name=name: pytest.fail(f"gc.{name} was called"))
    Linker.build(concepts).save(tmp_path / "index")
    add_to_index(tmp_path / "index", corrections={"chest cold": "MESH:D011014"})
    linker = Linker.load(tmp_path / "index").restrict(prefix="MESH:")
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(linker.link_many, [["pnuemonia", "chest cold"]] * 16))
    assert {link.ids[0] for links in found for link in links} == {"MESH:D011014"}
