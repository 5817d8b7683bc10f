from itertools import batched

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nosolink.data.text import is_short_form, normalize


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("  BREAST \t Cancer. ", "breast cancer"),
        ("Crohn’s disease", "Crohn disease"),
        ("Crohn´s disease", "Crohns disease"),
        ("Graves' disease", "Graves disease"),
        ("Ménière", "Meniere"),
        ("Me\u0301nie\u0300re", "Meniere"),
        ("Følling", "Folling"),
        ("α1-antitrypsin", "alpha 1 antitrypsin"),
        ("Β-thalassemia", "beta-thalassemia"),
        ("type IV", "type 4"),
        ("type Ⅲ", "type 3"),
        ("type IIb", "type 2B"),
        ("factor X deficiency", "factor 10 deficiency"),
        ("Type Two", "type 2"),
        ("SCA-1", "SCA1"),
        ("Sj&#246;gren&apos;s", "Sjogren"),
        ("leukaemia", "leukemia"),
        ("oedema", "edema"),
        ("diarrhoea", "diarrhea"),
        ("tumours", "tumor"),
        ("neuropathies", "neuropathy"),
        ("abscesses", "abscess"),
        ("pneu\u00admonia", "pneumonia"),
        ("ﬁbrosis", "fibrosis"),
    ],
)
def test_conventions_do_not_matter(written, plain):
    assert normalize(written) == normalize(plain)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("trisomy X", "trisomy 10"),
        ("hepatitis A", "hepatitis"),
        ("AIDS", "aid"),
        ("type I", "type II"),
        ("toes", "tes"),
        ("Klebsiella pneumoniae", "Klebsiella pneumonia"),
    ],
)
def test_meaning_does(one, other):
    assert normalize(one) != normalize(other)


PLURALS = """
    viruses virus  sinuses sinus  causes cause  abuses abuse  metastases metastasis
    bronchiectases bronchiectasis  candidiases candidiasis  diseases disease  kinases kinase
    stenoses stenosis  psychoses psychosis  overdoses overdose  noses nose  crises crisis
    paralyses paralysis  pareses paresis  relapses relapse  bruises bruise  patches patch
    pouches pouch  headaches headache  rashes rash  reflexes reflex  vasculitides vasculitis
    peptides peptide  varices varix  devices device  phalanges phalanx  changes change
    leiomyomata leiomyoma  fistulae fistula  petechiae petechia  emboli embolus  naevi nevus
    calculi calculus  eyes eye  toes toe  feet foot  teeth tooth  acidoses acidosis
""".split()  # noqa: SIM905


@pytest.mark.parametrize(("plural", "singular"), list(batched(PLURALS, 2, strict=True)))
def test_a_plural_becomes_its_singular(plural, singular):
    assert normalize(plural) == normalize(singular) == singular


def test_other_scripts_are_kept_and_punctuation_is_not():
    assert normalize("肺炎") == "肺炎"
    assert normalize(" ?!-_ ") == ""


@pytest.mark.parametrize("text", ["NSCLC", "A-T", "T2DM", "aHUS", "TNBCs", "SCA 1"])
def test_short_forms(text):
    assert is_short_form(text)


@pytest.mark.parametrize("text", ["Gout", "Tay-Sachs", "BREAST CANCER", "HIV+ cases", "", "12"])
def test_not_short_forms(text):
    assert not is_short_form(text)


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_becomes_plain_words(text):
    key = normalize(text)
    assert key == " ".join(key.split())
    assert key == normalize(f" {text}\n")
    assert all(word.isalnum() for word in key.split())
