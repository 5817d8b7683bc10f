"""What a user gets with the shipped model and the built-in vocabulary."""

import csv
import re
from pathlib import Path

import pytest

from benchmarks.strings import curated_strings
from nosolink import Linker, resources
from nosolink.data.corpora import read_corpus
from nosolink.data.pubtator import read_pubtator
from nosolink.data.vocabularies import read_vocabulary
from nosolink.eval import evaluate_predictions

ROOT = Path(__file__).parents[1]
# Model-labelled. Each row stands for its kind, and none was trained on.
CASES = [
    case
    for name in ("mentions", "real-world")
    for text in [(ROOT / f"tests/fixtures/{name}.tsv").read_text(encoding="utf-8")]
    for case in csv.DictReader(text.splitlines(), delimiter="\t")
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_each_kind_of_mention(builtin, case):
    link = builtin.link(case["mention"], context=case["context"])
    assert set(link.ids) == set(filter(None, case["expected"].split("|")))


def test_a_list_of_known_names_is_not_a_syndrome(builtin):
    assert builtin.link("breast and ovarian cancer").ids == ["MESH:D001943", "MESH:D010051"]


@pytest.mark.parametrize("text", ["TP53", "insulin receptor", "zebrafish", "HeLa", "unknown"])
def test_genes_species_and_cell_lines_get_no_id(builtin, text):
    assert builtin.link(text).ids == []


def test_every_concepts_own_name_links_to_a_concept_of_that_name(builtin):
    names = [concept.name for concept in builtin.index.vocabulary]
    links = builtin.link_many(names)
    right = [link.ids == [id_] for link, id_ in zip(links, builtin.index.ids, strict=True)]
    assert sum(right) / len(right) > 0.995  # a few concepts share their preferred name


def test_the_resources_fit_in_thirty_megabytes():
    files = [path for path in resources.FOLDER.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 30e6


@pytest.mark.parametrize("page", ["README.md", "docs/linking.md", "docs/reading.md"])
def test_the_examples_run_and_give_the_results_that_they_show(page, own_cache):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert examples
    for example in examples:
        exec(re.sub(r"(?m)^(\S.*)  # ([\['].*)$", r"assert \1 == \2", example), {})


@pytest.mark.parametrize(("column", "to", "floor"), [("medic", None, 85), ("mondo", "MONDO", 80)])
def test_curated_strings(data, own_cache, column, to, floor):
    _, right, _ = curated_strings(Linker.load(to=to), data, column)
    assert float(right) >= floor


@pytest.mark.parametrize(
    ("pattern", "parts"),
    [
        ("ncbi/NCBI{}set_corpus.txt", ("train", "develop", "test")),
        ("bc5cdr/CDR_{}Set.PubTator.txt", ("Training", "Development", "Test")),
    ],
)
def test_accuracy_through_build_and_link(run, data, tmp_path, pattern, parts):
    train, development, test = (data / pattern.format(part) for part in parts)
    medic, index = data / "medic/medic_06Jul2012.txt", tmp_path / "medic.index"
    run("build", medic, "--corpus", train, "--corpus", development, "--output", index)
    for vocabulary, options, floor in ((medic, ["--index", index], 0.89), ("builtin", [], 0.865)):
        output = tmp_path / f"{floor}.pubtator"
        run("link", "--input", test, "--output", output, "--threshold", 0, *options)
        predicted = list(read_pubtator(output))
        result = evaluate_predictions(predicted, read_corpus(test), read_vocabulary(vocabulary))
        assert result.exact_set >= floor
