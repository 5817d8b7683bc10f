"""A list of known names is not a name that says more than the list does."""

import pytest

from nosolink import Concept, Linker

SIGNS = ["deafness", "diabetes", "nausea", "vomiting", "ataxia", "cataract", "fever"]
SYNDROMES = {
    "deafness and diabetes": "maternally inherited diabetes and deafness",
    "nausea/vomiting": "postoperative nausea and vomiting",
    "ataxia, cataract": "ataxia cataract dwarfism",
}


@pytest.fixture(scope="module")
def linker():
    names = [*SIGNS, *SYNDROMES.values(), "fever and cataract"]
    return Linker.build(Concept(name, [name]) for name in names)


@pytest.mark.parametrize("text", SYNDROMES)
def test_a_name_with_a_further_word_is_ruled_out(linker, text):
    link = linker.link(text, explain=True)
    assert link.ids == [sign for sign in SIGNS if sign in text]
    assert f"whole {SYNDROMES[text]} says more" in link.explanation.route[-2]


@pytest.mark.parametrize(
    "text",
    ["cataract and fever", "vomiting and postoperative nausea"],  # no further word; no known parts
)
def test_any_other_name_stays_in_the_contest(linker, text):
    decided = linker.link(text, explain=True).explanation.route[-2]
    assert decided.startswith("decide: whole") and "says more" not in decided
