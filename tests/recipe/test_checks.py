"""The recipe's checks, its pins, and what they promise of the shipped vocabularies."""

import gzip
import hashlib

import pytest

from nosolink import Concept
from nosolink.data.concepts import Vocabulary
from recipe import checks, pins
from recipe.released import released_concepts

SOUND = [
    Concept("MESH:D1", ("Fibrosis",), xrefs=("UMLS:1",)),
    Concept("MESH:D2", ("Liver Cirrhosis", "cirrhosis"), narrower=("biliary cirrhosis",)),
]


@pytest.mark.parametrize(
    ("drift", "kind"),
    [
        (Concept("MESH:D3", ("Gout",), replaces=("UMLS:1",)), "ids held twice"),
        (Concept("MESH:D3", ("Gout",), parents=("MESH:D9",)), "broken parents"),
        (Concept("MESH:D3", ("Gout",), parents=("MESH:D3",)), "broken parents"),
        (Concept("OMIM:3", ("Gout",)), "broken parents"),
        (Concept("MESH:D3", ("Gout",), narrower=("fibrosis",)), "misplaced lent names"),
        (Concept("MESH:D3", ("Cirrhosis of the liver",)), "disputed names"),
        (Concept("MESH:D3", ("Gout", "liver")), "stray names"),
    ],
)
def test_drift_stops_the_recipe_and_is_reported(monkeypatch, tmp_path, drift, kind):
    monkeypatch.setattr(checks, "LIMITS", dict.fromkeys(checks.LIMITS, 0))
    report = tmp_path / "flags.tsv"
    checks.check({"toy": Vocabulary(SOUND)}, report)
    with pytest.raises(SystemExit, match=f"toy has 1 {kind}"):
        checks.check({"toy": Vocabulary([*SOUND, drift])}, report)
    assert report.read_text().startswith(f"toy\t{kind}\t")


def test_a_file_is_found_by_name_and_checksum(monkeypatch, tmp_path):
    monkeypatch.setitem(pins.FILES, "a.obo", hashlib.sha256(b"right").hexdigest())
    (tmp_path / "a.obo").write_bytes(b"wrong")
    with pytest.raises(SystemExit, match="holds no a"):
        pins.pinned_file(tmp_path, "a.obo")
    (tmp_path / "a.obo.gz").write_bytes(gzip.compress(b"right"))
    assert pins.pinned_file(tmp_path, "a.obo").name == "a.obo.gz"


def test_the_shipped_vocabulary_resolves_every_released_id():
    vocabulary = Vocabulary.builtin()
    assert [i for old in released_concepts() for i in old.ids if not vocabulary.find(i)] == []
