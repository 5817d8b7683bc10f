"""Fixtures for every test: a tiny vocabulary, the built-in linker, and the evaluation data."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from nosolink import Candidate, Concept, Link, Linker, Part
from nosolink.cli import main
from nosolink.finder import Finder
from nosolink.indexer import build_index, save_index

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("NOSOLINK_DATA", ROOT.parent / "shared" / "data"))

CONCEPTS = [
    Concept("MESH:D009369", ("Neoplasms", "Cancer", "Tumors")),
    Concept("MESH:D001943", ("Breast Neoplasms", "Breast Cancer"), parents=("MESH:D009369",)),
    Concept("MESH:D010051", ("Ovarian Neoplasms", "Ovarian Cancer"), parents=("MESH:D009369",)),
    Concept(
        "MESH:D006527",
        ("Hepatolenticular Degeneration", "Wilson Disease"),
        alt_ids=("OMIM:277900",),
        xrefs=("MONDO:0010200",),
    ),
    Concept("MESH:D003876", ("Dermatitis, Atopic", "Atopic Dermatitis", "Atopic Eczema")),
    Concept("MESH:D000544", ("Alzheimer Disease", "Alzheimer Dementia")),
    Concept("MESH:D011014", ("Pneumonia", "Lung Inflammation")),
    Concept("MESH:D006973", ("Hypertension", "High Blood Pressure")),
]


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep tests, and the commands that they start, out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NOSOLINK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def concepts():
    return list(CONCEPTS)


@pytest.fixture(scope="session")
def tiny():
    """A linker over `concepts`."""
    return Linker(build_index(CONCEPTS))


@pytest.fixture(scope="session")
def tiny_folder(tiny, tmp_path_factory):
    """The same index, saved. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("indexes") / "tiny.index"
    save_index(tiny.index, folder)
    return folder


@pytest.fixture(scope="session")
def read_links():
    """Links by text that fill every field, so that an interface is tested apart from linking."""

    def part(name, *more, **details):
        [concept] = (concept for concept in CONCEPTS if name in concept.names)
        return Part(name, Candidate(concept.id, concept.name, name, 1.0), *more, **details)

    cancer = part("Breast Cancer", qualifiers=("stage iv", "left"), relation="broader")
    links = [
        Link(
            "stage IV left breast cancer, ?pneumonia, mother had hypertension",
            0.9,
            parts=(cancer, part("Pneumonia", "uncertain")),
            excluded=(part("Hypertension", "family"),),
        ),
        Link("no pneumonia", 0.9, reason="negated", excluded=(part("Pneumonia", "negated"),)),
        Link("TBD", reason="placeholder"),
    ]
    return {link.text: link for link in links}


@pytest.fixture(scope="session")
def odd_finder(tmp_path_factory):
    """The folder of a finder that finds other spans than the shipped one does."""
    shipped, folder = Finder.shipped(), tmp_path_factory.mktemp("finders") / "odd"
    replace(shipped, weights={name: 0 * w for name, w in shipped.weights.items()}).save(folder)
    return folder


@pytest.fixture(scope="session")
def builtin(own_cache):
    return Linker.load()


@pytest.fixture(scope="session")
def data():
    """The folder of corpora and MEDIC releases, which cannot be part of the project."""
    if not DATA.is_dir():
        pytest.skip("the evaluation data is absent; set NOSOLINK_DATA to its folder")
    return DATA


@pytest.fixture(scope="session")
def gensim():
    return pytest.importorskip("gensim", reason="`make gensim` installs it")


@pytest.fixture(scope="session")
def run():
    """Run the `nosolink` command in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "nosolink", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def environment():
    """For a script that runs in another folder, and must still import this nosolink."""
    return os.environ | {"PYTHONPATH": str(ROOT)}


@pytest.fixture(scope="session")
def examples():
    """The code blocks in one language of a page in docs/."""

    def examples(page, language="python"):
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)

    return examples


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def snapshot():
    """The content of every file under a folder, locks aside."""
    return lambda folder: {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != ".lock"
    }


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `nosolink` in this process. Gives its exit status or error, its stdout and its stderr."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["nosolink", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return command
