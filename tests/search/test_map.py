import pickle

import pytest

from nosolink import Concept, Linker, NosolinkError
from nosolink.indexer import build_index

INDEX = [
    Concept("L:0", ["disease"], xrefs=["ICD10CM:R69", "MONDO:0"]),
    Concept(
        "L:1", ["arthritis"], parents=["L:0"], xrefs=["ICD10CM:M13", "MONDO:1"], used_by=["EFO"]
    ),
    Concept("L:2", ["gout"], parents=["L:1"], xrefs=["ICD10CM:M10", "EFO:2"]),
    Concept("L:3", ["reactive arthritis"], parents=["L:1"], xrefs=["ICD10CM:M00-M02"]),
    Concept("L:4", ["mumps"], parents=["L:0"]),
    Concept(
        "L:5",
        ["measles", "rubeola"],
        parents=["L:0"],
        xrefs=["UMLS:C1", "UMLS:C2"],
        xref_names=[("UMLS:C1", "Measles"), ("UMLS:C2", "Rubeola")],
    ),
    *(Concept(f"F:{i}", [f"filler {i}"], parents=["L:0"]) for i in range(100)),
]


@pytest.fixture(scope="module")
def index():
    return build_index(INDEX)


def answers(link):
    return [(part.candidate.id, part.relation) for part in link.parts] or link.reason


@pytest.mark.parametrize(
    ("to", "text", "expected"),
    [
        ("ICD10CM", "gout", [("ICD10CM:M10", "exact")]),
        ("icd10cm:", "reactive arthritis", [("ICD10CM:M13", "broader")]),  # never a range
        ("ICD10CM", "mumps", "no mapping"),  # its parent is too broad
        ("ICD10CM", "gout and mumps", [("ICD10CM:M10", "broader")]),
        ("ICD10CM", "arthritis; reactive arthritis", [("ICD10CM:M13", "exact")]),
        ("MONDO", "gout", "no mapping"),
        ("EFO", "gout", [("EFO:2", "exact")]),
        ("EFO", "reactive arthritis", [("L:1", "broader")]),
        ("UMLS", "measles", [("UMLS:C1", "exact")]),
        ("UMLS", "rubeola", [("UMLS:C2", "exact")]),
        ("L", "gout", [("L:2", "exact")]),
        ("UMLS", "", "blank"),
    ],
)
def test_an_answer_is_mapped_exactly_or_to_a_near_ancestor(index, to, text, expected):
    assert answers(Linker(index, to=to).link(text)) == expected


def test_a_mapped_candidate_shows_where_it_came_from(index):
    linker = Linker(index, to="ICD10CM")
    [mapped], [unmapped] = linker.link("gout").candidates, linker.link("mumps").candidates
    assert (mapped.id, mapped.xrefs, unmapped.id) == ("ICD10CM:M10", ("L:2", "EFO:2"), "L:4")
    assert linker.search(["gout"], 1) == [[mapped]]


def test_corrections_restrictions_and_copies_are_mapped_too(index):
    linker = Linker(index, to="ICD10CM").extend(corrections={"sore toe": "L:2"})
    assert linker.link("sore toe").ids == ["ICD10CM:M10"]
    part = pickle.loads(pickle.dumps(linker.restrict(branch="L:3")))
    assert answers(part.link("reactive arthritis")) == [("ICD10CM:M13", "broader")]
    assert part.link("mumps arthritis").confidence < linker.link("arthritis").confidence


def test_an_unknown_prefix_lists_those_that_work(index):
    with pytest.raises(NosolinkError, match=r"no SNOMED ids .*: EFO, F, ICD10CM, L, MONDO, UMLS"):
        Linker(index, to="SNOMED")
    with pytest.raises(NosolinkError, match=r"no SNOMED ids .*: DOID, EFO, ICD10CM, MESH, MONDO"):
        Linker.load(to="SNOMED")
    with pytest.raises(NosolinkError, match="ids start with F, L, and --to"):
        Linker(index).restrict(prefix="MONDO")


def test_ancestors_and_descendants_come_nearest_first(index):
    linker = Linker(index)
    assert linker.ancestors("ICD10CM:M10") == ["L:1", "L:0"]
    assert linker.descendants("l:1") == ["L:2", "L:3"]
    assert linker.descendants("L:0")[-2:] == ["L:2", "L:3"]
    with pytest.raises(NosolinkError, match="no concept has the id 'L:9'"):
        linker.ancestors("L:9")


def test_a_cycle_ends():
    linker = Linker.build(
        [Concept("a", ["gout"], parents=["b"]), Concept("b", ["flu"], parents=["a"])]
    )
    assert linker.ancestors("a") == linker.descendants("a") == ["b"]


@pytest.mark.parametrize(
    ("roll_up", "text", "groups"),
    [
        (["L:4", "L:1"], "gout", ["arthritis"]),
        (["L:4", "L:1"], "gout and mumps", ["mumps", "arthritis"]),
        (["L:1"], "mumps", []),
        (["L:1"], "no gout", []),
        ("top", "gout", ["arthritis"]),
    ],
)
def test_a_link_names_the_groups_that_it_falls_under(index, roll_up, text, groups):
    link = Linker(index, to="ICD10CM", roll_up=roll_up).link(text)
    assert [group["name"] for group in link.to_dict()["roll_up"]] == groups


def test_a_roll_up_needs_a_hierarchy():
    with pytest.raises(NosolinkError, match="no hierarchy"):
        Linker(build_index([Concept("1", ["gout"])]), roll_up="top")
