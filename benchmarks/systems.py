"""The published systems and their baselines, beside their papers' figures and nosolink's."""

import gc
import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Annotated, Any

import torch
import typer
from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.corpora import CorpusFiles
from benchmarks.figures import hardware, publish, published, table
from nosolink import Linker
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder.word2vec import train_word2vec
from nosolink.eval import System, evaluate
from nosolink.eval.evaluation import blinded
from nosolink.eval.systems import make_system
from nosolink.eval.systems.word_vectors import tokenize
from nosolink.indexer import build_index

PAGE = "docs/systems.md"
OURS = "**nosolink**"
COLUMNS = {"development": "Development", "test": "Test", "f1": "Test F1"}


@dataclass(frozen=True)
class PaperResult:
    """A system on a corpus, and what its paper `printed` under each of `COLUMNS`."""

    system: str
    corpus: Callable[[Path], CorpusFiles]
    printed: Mapping[str, float]
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def words(self) -> list[str]:
        return [self.system, *(f"{key}={value}" for key, value in self.options.items())]


ROWS = [
    PaperResult("exact", corpora.ncbi, {"development": 16.5}),
    PaperResult("lowercase", corpora.ncbi, {"development": 52.9, "test": 46.0}),
    PaperResult("tfidf", corpora.ncbi, {"development": 71.1}),
    PaperResult("tfidf", corpora.ncbi, {"development": 66.8}, {"stem": "true"}),
    PaperResult("word-vectors", corpora.ncbi, {"development": 71.4, "test": 62.8}),
    PaperResult("chang", corpora.ncbi, {"development": 84.4, "test": 78.5}),
    PaperResult("chang", corpora.ncbi, {}, {"pretraining": "exact"}),
    PaperResult("chang", corpora.ncbi, {}, {"pretraining": "none"}),
    PaperResult("dictionary", corpora.ncbi, {"f1": 71.10}),
    PaperResult("nguyen", corpora.ncbi, {"f1": 72.55}),
    PaperResult("dictionary", corpora.bc5cdr, {"f1": 81.50}),
    PaperResult("nguyen", corpora.bc5cdr, {"f1": 85.57}),
]


def main(
    data: Path,
    cache: Annotated[
        Path | None, typer.Option(help="Keeps each system's result; delete a file to run it again.")
    ] = None,
    only_nosolink: Annotated[
        bool, typer.Option("--only-nosolink", help="Leave the other systems' rows as they are.")
    ] = False,
) -> None:
    logging.getLogger("nosolink").addHandler(logging.StreamHandler())
    logging.getLogger("nosolink").setLevel(logging.INFO)
    torch.set_num_threads(1)
    medic = read_vocabulary(corpora.medic(data))
    with threadpool_limits(1):
        if only_nosolink:
            figures, note = published(PAGE, "systems").split("\n\n")[:2]
        else:
            figures, note = reference_table(data, medic, cache)
        ours = [cells(OURS, c, run_linker(c, medic), {}) for c in corpora.corpora(data)]
    lines = [line for line in figures.splitlines() if OURS not in line]
    lines += [f"| {' | '.join(row)} |" for row in ours]
    parts = ["\n".join(lines), note, f"nosolink's rows: one thread of {hardware()}."]
    publish(PAGE, "systems", "\n\n".join(parts))


def reference_table(data: Path, medic: Vocabulary, cache: Path | None) -> tuple[str, str]:
    """The table of every system but nosolink, and the note under it."""
    with TemporaryDirectory() as scratch:
        folder = cache or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        vectors = folder / "vectors.bin"
        words = kept(folder / "vectors.json", train_vectors, data, medic, vectors)
        lines = []
        for row in ROWS:
            corpus = row.corpus(data)
            file = folder / f"{'-'.join([corpus.name, *row.words])}.json"
            found = kept(file, run_system, row, corpus, medic, vectors)
            lines.append(cells(f"`{' '.join(row.words)}`", corpus, found, row.printed))
    header = ["System", "Corpus", *COLUMNS.values(), "Training, s", "Strings/s"]
    note = (
        f"The word vectors took another {words['seconds']:.0f} s, once, for {words['words']:,} "
        f"words. One thread of {hardware()}."
    )
    return table(header, lines), note


def kept(file: Path, run: Callable[..., dict[str, float]], *arguments: Any) -> dict[str, float]:
    if not file.exists():
        file.write_text(json.dumps(run(*arguments)))
    return dict(json.loads(file.read_bytes()))


def train_vectors(data: Path, medic: Vocabulary, file: Path) -> dict[str, float]:
    from gensim.models import KeyedVectors

    articles = read_corpus(*(corpus.train for corpus in corpora.corpora(data)))
    started = process_time()
    vectors = train_word2vec([medic], articles, corpora.abstracts(data), tokenize)
    seconds = process_time() - started
    keyed = KeyedVectors(vectors.dimensions)
    keyed.add_vectors(list(vectors.rows), vectors.matrix)
    keyed.save_word2vec_format(str(file), binary=True)
    return {"seconds": seconds, "words": len(vectors.rows)}


def run_system(
    row: PaperResult, corpus: CorpusFiles, medic: Vocabulary, vectors: Path
) -> dict[str, float]:
    options = dict(row.options)
    if row.system in ("word-vectors", "chang", "nguyen"):
        options["vectors"] = str(vectors)
    if row.system == "chang":
        options["dev"] = str(corpus.development)
    training = read_corpus(corpus.train) if row.system in ("chang", "dictionary", "nguyen") else []
    started = process_time()
    system = make_system(row.system, medic, training, options)
    found = {"seconds": process_time() - started} | measure(system, corpus, medic)
    development = evaluate(system, read_corpus(corpus.development), medic)
    return found | {"development": development.exact_set}


def run_linker(corpus: CorpusFiles, medic: Vocabulary) -> dict[str, float]:
    """The standard set-up. It has learned the development set, so that gets no figure."""
    documents = read_corpus(corpus.train, corpus.development)
    linker = Linker(build_index(medic, documents), device="cpu")
    return measure(linker, corpus, medic)


def measure(system: System, corpus: CorpusFiles, medic: Vocabulary) -> dict[str, float]:
    test = read_corpus(corpus.test)
    articles = list(map(blinded, test))
    gc.collect()  # one pause to clear up after training would outlast a look-up's whole run
    started = process_time()
    system.link_documents(articles, top_k=1, threshold=0)
    speed = len({m.text for d in test for m in d.mentions}) / (process_time() - started)
    evaluation = evaluate(system, test, medic)
    f1 = evaluation.overall.rates["document_f1"].value
    return {"test": evaluation.exact_set, "f1": f1, "speed": speed}


def cells(
    title: str, corpus: CorpusFiles, found: Mapping[str, float], printed: Mapping[str, float]
) -> list[str]:
    def rate(key: str) -> str:
        digits = 2 if key == "f1" else 1
        here = f"{100 * found[key]:.{digits}f}" if key in found else ""
        return f"{here} ({printed[key]:.{digits}f})" if key in printed else here

    speed = float(f"{found['speed']:.2g}")
    training = f"{found['seconds']:.1f}" if "seconds" in found else ""
    return [title, corpus.name, *map(rate, COLUMNS), training, f"{speed:,.0f}"]


if __name__ == "__main__":
    typer.run(main)
