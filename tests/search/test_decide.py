"""A list of known names is not a name that says more than the list does."""

import pytest

from nosolink import Concept, Linker

LISTS = {
    "optic and renal atrophy": "infantile optic and renal atrophy",
    "optic/renal cyst": "dominant optic renal cyst",
}
PARTS = [
    f"{site} {lesion}" for site in ("optic", "renal") for lesion in ("atrophy", "cyst", "scar")
]


@pytest.fixture(scope="module")
def linker():
    names = [*PARTS, *LISTS.values(), "renal and optic scar"]
    return Linker.build(Concept(name, [name]) for name in names)


@pytest.mark.parametrize("text", LISTS)
def test_a_name_with_a_further_word_is_ruled_out(linker, text):
    link = linker.link(text, explain=True)
    assert link.ids == [part for part in PARTS if part.split()[1] in text]
    assert f"whole {LISTS[text]} says more" in link.explanation.route[-2]


@pytest.mark.parametrize(
    "text",
    ["optic or renal scar", "infantile renal and optic nerve atrophy"],  # no further word; no parts
)
def test_any_other_name_stays_in_the_contest(linker, text):
    decided = linker.link(text, explain=True).explanation.route[-2]
    assert decided.startswith("decide: whole") and "says more" not in decided


@pytest.mark.parametrize(
    ("text", "name"), [("pediatric cancer", "Neoplasms"), ("chronic fatigue", "Fatigue")]
)
def test_modifiers_never_cost_a_known_name_its_answer(builtin, text, name):
    [part] = builtin.link(text).parts
    assert (part.candidate.name, part.relation) == (name, "broader")
