"""The development figures of docs/accuracy.md, on which settings are chosen.

`python -m benchmarks.development DATA_FOLDER`, after `python -m recipe` has left a model that
never saw the development sets.
"""

import argparse
import json
import subprocess
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import ROOT, publish, table
from benchmarks.peers.environment import peers_python
from nosolink import Link, Linker, Part, resources
from nosolink.data.abbreviations import Abbreviations, by_short_form
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Document
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import load_encoder
from nosolink.eval import Evaluation, evaluate
from nosolink.eval.abstaining import Abstaining
from nosolink.eval.evaluation import PRECISION, score
from nosolink.eval.tables import percent
from nosolink.indexer import Index, build_index
from nosolink.search.lexicon import Lexicon
from nosolink.search.linker import THRESHOLD
from nosolink.search.model import Model

PAGE = "docs/accuracy.md"
LinkingMethod = Callable[[Linker, Document], list[Link]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--work", type=Path, default=Path("build"), help="the recipe's folder")
    parser.add_argument(
        "--no-ablation",
        action="store_true",
        help="leave the ablation table as it is; it needs the peers' environment, for Ab3P",
    )
    arguments = parser.parse_args()
    folder = arguments.work / "development"
    encoder = load_encoder(folder / resources.ENCODER.name)
    make = development_linker(folder)

    def linker(vocabulary: str | Path, *corpus: Path) -> Linker:
        return make(build_index(read_vocabulary(vocabulary), read_corpus(*corpus), encoder))

    both, builtin = corpora.corpora(arguments.data), linker("builtin")
    standard = [
        (linker(corpora.medic(arguments.data), corpus.train), read_corpus(corpus.development))
        for corpus in both
    ]
    names = [corpus.name for corpus in both]
    rows = [
        *_rows("MEDIC and the training set", [evaluate(*pair) for pair in standard]),
        *_rows("Built-in vocabulary", [evaluate(builtin, documents) for _, documents in standard]),
    ]
    header = ["Index", "Exact set", "Composites", "Calibration error", "Lost", "Refused"]
    labels = [*names, "both"] * 2
    rows = [[f"{row[0]}, {label}", *row[1:]] for row, label in zip(rows, labels, strict=True)]
    publish(PAGE, "development", table(header, rows))
    if arguments.no_ablation:
        return

    ablation = [
        [label, *(percent(_exact_set(way, *pair)) for pair in standard)]
        for label, way in _ways([d for _, documents in standard for d in documents]).items()
    ]
    publish(PAGE, "ablation", table(["Linking with", *names], ablation))


def _rows(index: str, evaluations: list[Evaluation]) -> list[list[str]]:
    """A row for each corpus, and one for the two pooled."""
    rows = []
    for group in (*([evaluation] for evaluation in evaluations), evaluations):
        outcomes = [outcome for evaluation in group for outcome in evaluation.outcomes]
        unsure = sum(o.right and o.link.confidence < THRESHOLD for o in outcomes)
        refusals = [e.abstaining.refusals["non_diseases"] for e in group if e.abstaining]
        asked = sum(refusal.mentions for refusal in refusals)
        rows.append([
            index,
            share_right([o.right for o in outcomes]),
            share_right([o.right for o in outcomes if len(o.gold) > 1]),
            f"{Abstaining.of(outcomes, PRECISION, {}).calibration_error:.3f}",
            percent(unsure / len(outcomes)),
            percent(sum(refusal.refused for refusal in refusals) / asked) if asked else "-",
        ])  # fmt: skip
    return rows


def share_right(marks: Collection[bool]) -> str:
    return f"{percent(sum(marks) / len(marks))} (n = {len(marks):,})"


def development_linker(folder: Path) -> Callable[[Index], Linker]:
    """Makes linkers with the ranker and lexicon that never saw the development sets."""
    model = Model.load(folder / resources.RANKER.name)
    return partial(Linker, model=model, lexicon=Lexicon.load(folder / resources.LEXICON.name))


def _exact_set(way: LinkingMethod, linker: Linker, documents: list[Document]) -> float:
    links = [way(linker, document) for document in documents]
    return score(documents, links, linker.index.vocabulary).exact_set


def _ways(documents: list[Document]) -> dict[str, LinkingMethod]:
    texts = [document.text for document in documents]
    command = [peers_python(), "-m", "benchmarks.peers.ab3p"]
    found = subprocess.check_output(command, input=json.dumps(texts).encode(), cwd=ROOT)
    ab3p = dict(zip(texts, json.loads(found), strict=True))

    def expanded(document: Document, *, by_ab3p: bool = False) -> list[str]:
        short_forms = Abbreviations(document.text)
        if by_ab3p:
            short_forms.long_forms = by_short_form(ab3p[document.text])
        return [short_forms.expand(mention.text) for mention in document.mentions]

    def nearest(linker: Linker, document: Document) -> list[Link]:
        found = linker.search(expanded(document), top_k=1)
        return [Link("", 1, tuple(Part("", best) for best in only)) for only in found]

    return {
        "Everything": lambda linker, d: linker.link_documents([d], threshold=0)[0],
        "One concept a mention": lambda linker, d: linker.link_documents(
            [d], threshold=0, single=True
        )[0],
        "The article's definitions, but not its other mentions": lambda linker, d: linker.link_many(
            expanded(d), threshold=0
        ),
        "Ab3P's definitions in their place": lambda linker, d: linker.link_many(
            expanded(d, by_ab3p=True), threshold=0
        ),
        "No article": lambda linker, d: linker.link_many([m.text for m in d.mentions], threshold=0),
        "The article's definitions and the nearest name, with no ranking": nearest,
    }


if __name__ == "__main__":
    main()
