"""A transformer as the encoder: its accuracy, and whether confidence still means something."""

from pathlib import Path
from time import process_time

import torch
import typer

from benchmarks import corpora
from benchmarks.figures import hardware, publish, table
from nosolink import Linker
from nosolink.data.corpora import read_corpus
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import load_encoder
from nosolink.eval import evaluate
from nosolink.indexer import build_index
from nosolink.search.linker import THRESHOLD

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def main(data: Path) -> None:
    torch.set_num_threads(1)
    medic = read_vocabulary(corpora.medic(data))
    training = read_corpus(*(corpus.train for corpus in corpora.corpora(data)))
    encoder = load_encoder(MODEL)
    started = process_time()
    index = build_index(medic, training, encoder)
    seconds = process_time() - started
    linker, rows = Linker(index, device="cpu"), []
    for corpus in corpora.corpora(data):
        found = evaluate(linker, read_corpus(corpus.development))
        assert found.abstaining
        points = filter(None, map(found.abstaining.at, (THRESHOLD, 0.5, 0.9)))
        shares = [f"{100 * p.precision:.1f} of {100 * p.coverage:.1f}" for p in points]
        error = f"{found.abstaining.calibration_error:.3f}"
        rows.append([corpus.name, f"{100 * found.exact_set:.1f}", error, *shares])
    header = ["Corpus", "Exact set", "ECE", f"At {THRESHOLD} (default)", "At 0.5", "At 0.9"]
    note = (
        f"Building the index of {len(index.vectors):,} vectors took {seconds:.0f} s of CPU time "
        f"on one thread of {hardware()}."
    )
    publish("docs/transformers.md", "transformer", f"{table(header, rows)}\n\n{note}")


if __name__ == "__main__":
    typer.run(main)
