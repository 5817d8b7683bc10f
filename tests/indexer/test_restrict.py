"""Looking concepts up by id, and searching part of a vocabulary."""

import pytest

from nosolink import Concept, Linker, NosolinkError
from nosolink.data.documents import Annotation, Document
from nosolink.indexer import build_index

CANCERS = {"MESH:D009369", "MESH:D001943", "MESH:D010051"}


@pytest.mark.parametrize(
    "id_", ["MESH:D006527", "D006527", " mesh:d006527 ", "OMIM:277900", "277900", "MONDO:0010200"]
)
def test_a_concept_is_found_by_any_of_its_ids(tiny, id_):
    assert tiny.concept(id_).name == "Hepatolenticular Degeneration"


def test_an_unknown_id_or_a_shared_cross_reference_finds_nothing():
    linker = Linker(
        build_index(
            [
                Concept("a", ("gout",), xrefs=("ICD:1", "b")),
                Concept("b", ("acne",), xrefs=("ICD:1",)),
                Concept("B", ("mumps",)),
            ]
        )
    )
    assert [linker.concept(id_) for id_ in ("ICD:1", "c", "")] == [None, None, None]
    assert [linker.concept(id_).name for id_ in "bB"] == ["acne", "mumps"]


def test_a_branch_still_gives_k_concepts(tiny):
    cancers = tiny.restrict(branch="D009369")
    for found in cancers.search(["pneumonia", "breast cancer"], top_k=3):
        assert {candidate.id for candidate in found} == CANCERS
    assert cancers.link("breast cancer") == tiny.link("breast cancer")


def test_a_known_name_outside_the_branch_does_not_answer(tiny):
    link = tiny.restrict(branch="MESH:D009369").link("Pneumonia", top_k=9, threshold=0)
    assert {*link.ids, *(candidate.id for candidate in link.candidates)} == CANCERS
    assert tiny.link("Pneumonia").ids == ["MESH:D011014"]


def test_scores_are_those_of_the_whole_index(tiny):
    whole, part = (
        linker.search(["ovary tumour"], top_k=8)[0]
        for linker in (tiny, tiny.restrict(branch="MESH:D009369"))
    )
    assert part == [candidate for candidate in whole if candidate.id in CANCERS]


def test_branches_and_prefixes_combine(tiny):
    both = tiny.restrict(branch=["MESH:D009369", "OMIM:277900"], prefix=["mesh:d00"])
    assert both.index.ids == ["MESH:D001943", "MESH:D006527", "MESH:D009369"]
    assert tiny.restrict() is tiny


def test_a_branch_reaches_every_depth_through_cycles_and_absent_roots():
    index = build_index(
        [
            Concept("a", ("gout",), alt_ids=("old",), parents=("root", "c")),
            Concept("b", ("acne",), parents=("old",)),
            Concept("c", ("mumps",), parents=("b",)),
            Concept("d", ("rabies",)),
        ]
    )
    assert Linker(index).restrict(branch="root").index.ids == ["a", "b", "c"]


def test_half_of_a_known_composite_is_no_longer_known(concepts):
    ids = ("MESH:D001943", "MESH:D011014")
    document = Document("1", "Odd pair", (Annotation(0, 8, "Odd pair", ids=ids),))
    linker = Linker(build_index(concepts, [document]))
    assert linker.link("odd pair").ids == list(ids)
    assert linker.restrict(branch=ids).link("odd pair").ids == list(ids)
    assert "odd pair" not in linker.restrict(branch=ids[0]).index.names.keys


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"branch": "MESH:D000000"}, "no concept has the id 'MESH:D000000'"),
        ({"prefix": "HP:"}, "no concept has an id that starts with HP:"),
        ({"branch": "D009369", "prefix": "OMIM"}, "no concept in that branch"),
    ],
)
def test_an_empty_part_is_refused(tiny, limits, message):
    with pytest.raises(NosolinkError, match=message):
        tiny.restrict(**limits)


def test_a_disease_from_outside_is_not_taken_for_its_nearest_inside(builtin):
    cancers = builtin.restrict(branch="MESH:D009369")
    outside, inside = cancers.link_many(["pneumonia", "malignant tumour of the lungs"])
    assert outside.ids == []
    assert outside.candidates
    assert inside.ids == ["MESH:D008175"]
    forced = cancers.link("pneumonia", threshold=0)
    assert (len(forced.ids), forced.confidence) == (1, outside.confidence)
