"""The concept finder."""

import pytest
from fastapi.testclient import TestClient

from nosolink import Linker
from nosolink.server import create_app


def find(client, query):
    return client.post("/review/find", json={"query": query, "typed": True}).json()


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("hyp", "Hypertension"),
        ("WILS", "Hepatolenticular Degeneration"),
        ("derm at", "Dermatitis, Atopic"),
        ("cancer", "Neoplasms"),
        ("pnuemonia", "Pneumonia"),
        ("d011014", "Pneumonia"),
        ("OMIM:277900", "Hepatolenticular Degeneration"),
        ("https://omim.org/entry/277900", "Hepatolenticular Degeneration"),
    ],
)
def test_the_first_candidate(client, query, name):
    found = find(client, query)
    assert (found["candidates"][0]["name"], found["fault"]) == (name, "")


@pytest.mark.parametrize("query", ["MESH:D999999", "D999999", "999999", "MESH:", "DOID:4"])
def test_an_unknown_id_finds_nothing(client, query):
    assert find(client, query) == {"candidates": [], "fault": "No such id"}


@pytest.mark.parametrize("query", ["high blood pressure", "type 2 diab", "wilson dis", "E83.01"])
def test_choosing_a_candidate_gives_the_id_that_it_showed(icd, query):
    for candidate in find(icd, query)["candidates"]:
        asked = {
            "mentions": ["zzzz"],
            "choices": [{"mention": "zzzz", "answer": {"ids": [candidate["choice"]]}}],
        }
        [link] = icd.post("/review/link", json=asked).json()
        assert link["corrected"] and link["candidates"][0]["id"] == candidate["id"]


@pytest.fixture(scope="module")
def icd(own_cache):
    return TestClient(create_app(Linker.load(to="ICD10CM")), "http://localhost")
