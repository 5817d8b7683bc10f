"""Concepts that no corpus has seen, and concepts that the index lacks, on the development sets.

`python -m benchmarks.unseen DATA_FOLDER`, after `python -m recipe`.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks import corpora
from benchmarks.development import PAGE, development_linker, share_right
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
from recipe.training import UNTAUGHT

FATES = ("An ancestor", "No id", "A narrower concept", "Another concept")
ANCESTOR, NO_ID, NARROWER, OTHER = FATES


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
    bare: list[tuple[str, bool]] = []
    among_rivals: list[tuple[str, bool]] = []
    for corpus in corpora.corpora(data):
        training, asked = read_corpus(corpus.train), read_corpus(corpus.development)
        unaided = list(answers(alone, asked, medic, 0))
        for hidden in (half_of(medic, half) for half in (0, 1)):
            rivals = make(build_index(medic, without_mentions(training, hidden), encoder))
            for marks, found in ((bare, unaided), (among_rivals, answers(rivals, asked, medic, 0))):
                marks += [(text, gold == ids) for text, gold, ids in found if gold <= hidden]
    rows = [
        [label, share_right([right for _, right in marks]), share_right(dict(marks[::-1]).values())]
        for label, marks in (("MEDIC alone", bare), ("With the rivals' mentions", among_rivals))
    ]
    return table(["Index", "Mentions", "Distinct mentions"], rows)


def removed(data: Path, folder: Path, make: Callable[[Index], Linker]) -> str:
    medic = read_vocabulary(corpora.medic_2017(data))
    whole = make(build_index(medic, (), load_encoder(folder / resources.ENCODER.name)))

    def fate(gold: set[str], ids: set[str]) -> str:
        if not ids:
            return NO_ID
        if ids <= {ancestor for id_ in gold for ancestor in whole.ancestors(id_)}:
            return ANCESTOR
        return NARROWER if any(gold.intersection(whole.ancestors(id_)) for id_ in ids) else OTHER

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--work", type=Path, default=Path("build"), help="the recipe's folder")
    arguments = parser.parse_args()
    folder = arguments.work / "development"
    make = development_linker(folder)
    publish(PAGE, "unseen", unseen(arguments.data, folder, make))
    publish(PAGE, "removed", removed(arguments.data, folder, make))


if __name__ == "__main__":
    main()
