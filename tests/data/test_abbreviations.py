import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosolink.data.abbreviations import Abbreviations


@pytest.mark.parametrize(
    ("text", "mention", "expanded"),
    [
        ("Adults with Crohn's disease (CD) took part.", "CD", "Crohn's disease"),
        ("Adults with CD (Crohn's disease) took part.", "CD", "Crohn's disease"),
        ("Adults with Crohn's disease [CD] took part.", "CD", "Crohn's disease"),
        ("Adults with Crohn's disease(CD; n = 12).", "active CD", "active Crohn's disease"),
        ("We saw urinary tract infections (UTIs).", "UTI", "urinary tract infections"),
        ("We saw a urinary tract infection (UTI).", "UTIs", "urinary tract infection"),
        ("In ataxia-telangiectasia (A-T), cells die.", "A-T", "ataxia-telangiectasia"),
        ("In ataxia-telangiectasia (A-T), cells die.", "AT", "ataxia-telangiectasia"),
        ("In multiple sclerosis (MS).", "MS-related pain", "multiple sclerosis-related pain"),
        ("Some had phenylketonuria (PKU).", "PKU", "phenylketonuria"),
        ("Some had diabetes mellitus type II (T2DM).", "T2DM", "diabetes mellitus type II"),
        ("some had heart failure (hf).", "hf", "heart failure"),
        ("Had non-alcoholic steatohepatitis (NASH).", "NASH", "non-alcoholic steatohepatitis"),
        (
            "Of multiple sclerosis (MS), progressive MS (PMS).",
            "PMS",
            "progressive multiple sclerosis",
        ),
        ("Two groups (ulcerative colitis [UC] or none).", "UC", "ulcerative colitis"),
        (
            "In Epstein-Barr virus (EBV) infection.",
            "Epstein-Barr virus (EBV) infection",
            "Epstein-Barr virus infection",
        ),
        ("Both Crohn disease (CD) and celiac disease (CD).", "CD", "Crohn disease"),
    ],
)
def test_defined_short_forms_are_written_out(text, mention, expanded):
    assert Abbreviations(text).expand(mention) == expanded


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("Rates rose (P < 0.05).", "P"),
        ("It was done in Albany (NY).", "NY"),
        ("Adults with Crohn's disease (CD).", "CDH"),
        ("Some had a rash (rare).", "rare"),
        ("", "CD"),
    ],
)
def test_other_brackets_define_nothing(text, mention):
    assert Abbreviations(text).expand(mention) == mention


def test_definitions_that_refer_to_each_other_end():
    text = "BA aches (AB) and AB blues (BA)"
    assert len(Abbreviations(text).expand("AB")) < 100


WORDS = st.sampled_from(["(", ")", "[", "]", " ", "-", "AB", "ABs", "a", "acute ", "bleed ", "."])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(WORDS).map("".join) | st.text(), st.lists(WORDS).map("".join) | st.text())
def test_any_text_gives_definitions_from_that_text(text, mention):
    abbreviations = Abbreviations(text)
    assert all(set(long) <= {*text, " "} for long in abbreviations.long_forms.values())
    assert abbreviations.long_forms or abbreviations.expand(mention) == mention
    assert len(abbreviations.expand(mention)) <= len(mention) + 1000
