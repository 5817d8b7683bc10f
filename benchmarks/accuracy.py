"""Every test-set figure of docs/accuracy.md: `python -m benchmarks.accuracy DATA_FOLDER`."""

import argparse
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import publish, table
from nosolink import Linker
from nosolink.data.corpora import read_corpus
from nosolink.data.provenance import Provenance
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import Encoder, load_encoder
from nosolink.eval import Evaluation, biosyn, evaluate
from nosolink.eval.metrics import Scores, mention_scores
from nosolink.eval.tables import SUBSET_LABELS, abstaining_table, interval, percent
from nosolink.eval.withholding import Material
from nosolink.indexer import build_index
from nosolink.indexer.builtin import cache_folder

PAGE = "docs/accuracy.md"
# NCBI, then BC5CDR. docs/accuracy.md gives the sources.
PUBLISHED = [
    ["Chang's CNN", "exact set, another MEDIC release", "78.5", "-"],
    ["Li et al.'s CNN", "exact set, another MEDIC release", "86.1", "-"],
    ["NormCo", "exact set, another MEDIC release", "87.8", "-"],
    ["BELHD", "BELB strict, another MEDIC release", "87.6", "89.2"],
    ["Nguyen et al.", "document F1", "72.55", "85.57"],
]
PUBLISHED_BIOSYN = [
    ["BioSyn", "91.1 / 93.9", "93.2 / 96.0"],
    ["BioSyn on SapBERT", "92.4 / 95.8", "93.5 / 96.4"],
    ["Best found in print", "93.5 (KEBLM) / -", "93.8 (SapBERT) / -"],
]


class AccuracyInputs:
    """The files, and what several sections share. Each list has an item a corpus."""

    def __init__(self, data: Path, sources: Path) -> None:
        self.data, self.sources = data, sources
        self.corpora = corpora.corpora(data)
        self.names = [corpus.name for corpus in self.corpora]
        self.medic = read_vocabulary(corpora.medic(data))
        self.tests = [read_corpus(corpus.test) for corpus in self.corpora]
        self.learned = [read_corpus(corpus.train, corpus.development) for corpus in self.corpora]

    def standard(self, encoders: Sequence[Encoder], removal: bool = False) -> list[Evaluation]:
        return [
            evaluate(Linker(build_index(self.medic, learned, encoder)), test, removal=removal)
            for learned, encoder, test in zip(self.learned, encoders, self.tests, strict=True)
        ]

    def biosyn_rows(self, encoders: Sequence[Encoder]) -> list[list[str]]:
        datasets = [biosyn.Dataset.read(corpus.biosyn) for corpus in self.corpora]
        rankers = {"encoder alone": biosyn.evaluate_encoder, "linker": biosyn.evaluate_linker}
        return [
            [f"**nosolink**, {label}", *map(_at_ranks, map(rank, encoders, datasets, strict=True))]
            for label, rank in rankers.items()
        ]

    def shipped_training(self) -> str:
        """Read from the encoder's own record, so that the page cannot be out of date."""
        known = load_encoder().provenance.articles
        used = [
            f"{corpus.name} {part}"
            for corpus in self.corpora
            for part in ("train", "development", "test")
            if known & Provenance.of(read_corpus(getattr(corpus, part))).articles
        ]
        return f"Shipped encoder, trained on open vocabularies and on: {', '.join(used)}."

    @cached_property
    def materials(self) -> list[Material]:
        from recipe.sources import Sources
        from recipe.vocabularies import compile_vocabularies, training_vocabularies

        sources = Sources(self.sources, self.data)
        vocabularies = [self.medic, *training_vocabularies(sources, compile_vocabularies(sources))]
        return [Material(vocabularies, learned) for learned in self.learned]

    @cached_property
    def one_corpus_encoders(self) -> list[Encoder]:
        from nosolink.encoder.training import train_encoder

        return [train_encoder(m.vocabularies, m.documents) for m in self.materials]


def standard(inputs: AccuracyInputs) -> None:
    """The shipped encoder: three indexes, the subsets, and abstaining."""
    full = inputs.standard([load_encoder()] * 2, removal=True)
    bare, builtin = (
        [evaluate(linker, test) for test in inputs.tests]
        for linker in (Linker(build_index(inputs.medic)), Linker.load())
    )
    indexes = {
        "MEDIC and the corpus (standard set-up)": full,
        "MEDIC alone": bare,
        "Built-in vocabulary": builtin,
    }
    rows = [[label, *(_exact(e.overall) for e in found)] for label, found in indexes.items()]
    warnings = (warning for found in indexes.values() for e in found for warning in e.warnings)
    notes = " ".join([inputs.shipped_training(), *warnings])
    publish(PAGE, "indexes", f"{table(['Index', *inputs.names], rows)}\n\n{notes}")

    rules = {
        "exact_set": "exact set",
        "any_id_at_1": "any id @1",
        "any_id_at_5": "any id @5",
        "any_id_at_10": "any id @10",
        "mrr": "mean reciprocal rank",
        "document_f1": "document F1",
    }
    rows = [
        ["**nosolink**", rule, *(percent(e.overall.rates[metric].value) for e in full)]
        for metric, rule in rules.items()
    ]
    publish(PAGE, "published", table(["System", "Rule", *inputs.names], rows + PUBLISHED))

    rows = [
        [label, *(_exact(e.subsets[name]) for e in full), _exact(_pooled(full, name))]
        for name, label in SUBSET_LABELS.items()
    ]
    publish(PAGE, "subsets", table(["Subset", *inputs.names, "Both"], rows))

    columns = [
        {row[0]: row[1] for row in abstaining_table(e.abstaining).rows}
        for e in full + builtin
        if e.abstaining
    ]
    labels = dict.fromkeys(label for column in sorted(columns, key=len)[::-1] for label in column)
    rows = [[label, *(column.get(label, "-") for column in columns)] for label in labels]
    header = ["", *inputs.names, *(f"{name}, built-in" for name in inputs.names)]
    publish(PAGE, "abstaining", table(header, rows))


def protocol(inputs: AccuracyInputs) -> None:
    """BioSyn's protocol with the shipped encoder, and the check of its scorer."""
    rows = inputs.biosyn_rows([load_encoder()] * 2) + PUBLISHED_BIOSYN
    check = biosyn.evaluate_published(corpora.biosyn_predictions(inputs.data))
    note = f"BioSyn's own NCBI predictions score {_at_ranks(check, digits=2)} with this scorer."
    figures = table(["@1 / @5", *inputs.names], rows)
    publish(PAGE, "biosyn", f"{figures}\n\n{inputs.shipped_training()} {note}")


def one_corpus(inputs: AccuracyInputs) -> None:
    """Trains an encoder a corpus."""
    encoders = inputs.one_corpus_encoders
    rows = [[f"{name}, @1 / @5", *cells] for name, *cells in inputs.biosyn_rows(encoders)]
    exact = (_exact(evaluation.overall) for evaluation in inputs.standard(encoders))
    rows.append(["**nosolink**, standard set-up, exact set", *exact])
    publish(PAGE, "one-corpus", table(["", *inputs.names], rows))


def zero_shot(inputs: AccuracyInputs) -> None:
    """Trains an encoder a corpus, and takes those of `one_corpus` for the controls."""
    from nosolink.eval.zero_shot import LABELS, withhold_test_concepts

    cases = zip(inputs.materials, inputs.tests, inputs.one_corpus_encoders, strict=True)
    results = [withhold_test_concepts(m, test, control=control) for m, test, control in cases]
    rows = [
        [label, *(_exact(result.evaluations[key].overall) for result in results)]
        for key, label in LABELS.items()
    ]
    rows.append(["Number of concepts withheld", *(f"{result.withheld:,}" for result in results)])
    publish(PAGE, "zero-shot", table(["", *inputs.names], rows))


SECTIONS: dict[str, Callable[[AccuracyInputs], None]] = {
    "standard": standard,
    "biosyn": protocol,
    "one-corpus": one_corpus,
    "zero-shot": zero_shot,
}


def _exact(scores: Scores) -> str:
    rate = scores.rates["exact_set"]
    return f"{percent(rate.value)} ({interval(rate)}; n = {scores.mentions:,})"


def _at_ranks(accuracy: Mapping[int, float], digits: int = 1) -> str:
    return " / ".join(f"{100 * value:.{digits}f}" for value in accuracy.values())


def _pooled(evaluations: Iterable[Evaluation], subset: str) -> Scores:
    outcomes, articles = [], 0
    for evaluation in evaluations:
        chosen = (outcome for outcome in evaluation.outcomes if subset in outcome.subsets)
        outcomes += [replace(outcome, article=articles + outcome.article) for outcome in chosen]
        articles += len(evaluation.documents)
    return mention_scores(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument(
        "--sections",
        nargs="+",
        choices=SECTIONS,
        default=list(SECTIONS),
        help="one-corpus and zero-shot train encoders, which takes minutes (default: all)",
    )
    parser.add_argument(
        "--sources",
        type=Path,
        default=cache_folder() / "sources",
        help="where the outside synonyms' archives are, or are downloaded to",
    )
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("nosolink").setLevel(logging.INFO)
    inputs = AccuracyInputs(arguments.data, arguments.sources)
    for section in arguments.sections:
        SECTIONS[section](inputs)


if __name__ == "__main__":
    main()
