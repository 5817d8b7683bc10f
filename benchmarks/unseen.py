"""Concepts that no corpus has seen, and concepts that the index lacks, on the development sets.

`python -m benchmarks.unseen DATA_FOLDER`, after `python -m recipe`.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import publish, table
from nosolink import Linker, resources
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Document
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import load_encoder
from nosolink.eval.evaluation import gold_ids
from nosolink.eval.removal import without_concepts
from nosolink.eval.tables import percent
from nosolink.eval.withholding import half_of, without_mentions
from nosolink.indexer import Index, build_index
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Model
from recipe.training import UNTAUGHT

PAGE = "docs/accuracy.md"
FATES = ("An ancestor", "No id", "A narrower concept", "Another concept")


def answers(
    linker: Linker, documents: Sequence[Document], medic: Vocabulary, threshold: float | None
) -> Iterator[tuple[str, set[str], set[str]]]:
    """The text, the gold ids and the answer of each mention whose concepts MEDIC has."""
    linked = linker.link_documents(documents, threshold=threshold)
    for document, links in zip(documents, linked, strict=True):
        for mention, link in zip(document.mentions, links, strict=True):
            gold = [medic.get(id_) for id_ in mention.ids]
            if gold and all(gold):
                yield mention.text.lower(), {c.id for c in gold if c}, set(link.ids)


def unseen(data: Path, folder: Path, make: Callable[[Index], Linker]) -> str:
    medic, encoder = read_vocabulary(corpora.medic(data)), load_encoder(folder / UNTAUGHT)
    alone = make(build_index(medic, (), encoder))
    marks: dict[str, list[tuple[str, bool]]] = {}
    for corpus in corpora.corpora(data):
        training, asked = read_corpus(corpus.train), read_corpus(corpus.development)
        for hidden in (half_of(medic, half) for half in (0, 1)):
            rivals = make(build_index(medic, without_mentions(training, hidden), encoder))
            for label, linker in {
                "MEDIC alone": alone,
                "With the rivals' mentions": rivals,
            }.items():
                found = answers(linker, asked, medic, 0)
                own = [(text, gold == ids) for text, gold, ids in found if gold <= hidden]
                marks.setdefault(label, []).extend(own)
    rows = [
        [label, _share([right for _, right in own]), _share([*dict(own[::-1]).values()])]
        for label, own in marks.items()
    ]
    return table(["Index", "Mentions", "Distinct mentions"], rows)


def removed(data: Path, folder: Path, make: Callable[[Index], Linker]) -> str:
    medic = read_vocabulary(corpora.medic_2017(data))
    whole = make(build_index(medic, (), load_encoder(folder / resources.ENCODER.name)))

    def fate(gold: set[str], ids: set[str]) -> str:
        above = {ancestor for id_ in gold for ancestor in whole.ancestors(id_)}
        narrower = any(gold.intersection(whole.ancestors(id_)) for id_ in ids)
        return FATES[(0 if ids else 1) if ids <= above else (2 if narrower else 3)]

    rows = []
    for corpus in corpora.corpora(data):
        asked = read_corpus(corpus.development)
        linker = make(without_concepts(whole.index, gold_ids(asked)))
        fates = Counter(fate(gold, ids) for _, gold, ids in answers(linker, asked, medic, None))
        best, given = (answers(whole, asked, medic, threshold) for threshold in (0, None))
        lost = sum(
            g == ids and not left for (_, g, ids), (*_, left) in zip(best, given, strict=True)
        )
        shares = [
            percent(count / fates.total()) for count in (*map(fates.__getitem__, FATES), lost)
        ]
        rows.append([corpus.name, f"{fates.total():,}", *shares])
    return table(["", "n", *FATES, "Lost, with none removed"], rows)


def _share(marks: list[bool]) -> str:
    return f"{percent(sum(marks) / len(marks))} (n = {len(marks):,})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--work", type=Path, default=Path("build"), help="the recipe's folder")
    arguments = parser.parse_args()
    folder = arguments.work / "development"
    model = Model.load(folder / resources.RANKER.name)
    make = partial(Linker, model=model, lexicon=Lexicon.load(folder / resources.LEXICON.name))
    publish(PAGE, "unseen", unseen(arguments.data, folder, make))
    publish(PAGE, "removed", removed(arguments.data, folder, make))


if __name__ == "__main__":
    main()
