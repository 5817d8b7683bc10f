"""Rebuild the shipped finder: `python -m recipe.finder DATA_FOLDER`.

Teachers learn from NCBI and BC5CDR alone, and annotate further abstracts. The finder learns from
all of those, and from trial criteria and case reports.
"""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from nosolink import resources
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Annotation, Document
from nosolink.data.files import read_lines
from nosolink.finder import Finder, NameMatcher
from nosolink.finder.lessons import UNSURE
from nosolink.finder.names import keyed
from nosolink.finder.settle import PROTEIN, settle
from nosolink.finder.tokens import Tokens
from nosolink.finder.training import Supplement, train_finder
from recipe.__main__ import CORPORA
from recipe.pins import pinned_file
from recipe.spans import fifth, for_training, read_spans
from recipe.vocabularies import Data

log = logging.getLogger("recipe")

TEACHERS = 2
EPOCHS = 24
# The share of each that an epoch reads, and its strictness. In notes a miss is the worse error.
SUPPLEMENTS = {"Chia": (0.3, 0.4), "MACCROBAT": (0.5, 0.1), "MedMentions": (0.25, 1.0)}
_SURE = 0.7  # the probability from which a teacher's span is taught

Development = Annotated[
    Path | None, typer.Option(help="Leave out the development sets, and save in this folder.")
]


def main(data: Data, development: Development = None) -> None:
    """Train the finder from the shipped encoder, lexicon and vocabulary as they are now."""
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO)
    files = [pinned_file(data, name) for name in (CORPORA[::2] if development else CORPORA)]
    documents = list(map(_without_proteins, read_corpus(*files)))
    names = NameMatcher.with_glossary(keyed(n) for c in Vocabulary.builtin() for n in c.names)
    aside = {0, 1} if development else {0}
    supplements = [
        Supplement(
            [for_training(d, names) for d in corpus if fifth(d) not in aside], *SUPPLEMENTS[name]
        )
        for name, corpus in read_spans(data).items()
    ]
    log.info("Training the teachers")
    teachers = [train_finder(documents, epochs=9, seed=1 + i) for i in range(TEACHERS)]
    abstracts = [line for _, line in read_lines(pinned_file(data, "abstracts.txt"))]
    supplements.append(Supplement(list(_annotated(abstracts, teachers, names)), 0.2))
    log.info("Training the finder")
    finder = train_finder(documents, supplements=supplements, epochs=EPOCHS)
    if not development:
        shutil.rmtree(resources.FINDER, ignore_errors=True)
    finder.save(development or resources.FINDER)


def _without_proteins(document: Document) -> Document:
    """BC5CDR marks two diseases in "tumor necrosis factor"."""
    kept = (a for a in document.annotations if not PROTEIN.match(document.text, a.end))
    return replace(document, annotations=tuple(kept))


def _annotated(
    texts: Sequence[str], teachers: Sequence[Finder], names: NameMatcher
) -> Iterator[Document]:
    for batch in batched(texts, 500, strict=False):
        tokens = Tokens.of(batch)
        votes = np.array([teacher.score(tokens, names) for teacher in teachers])
        scores = np.asarray(np.logaddexp.reduce(votes) - np.log(len(teachers)))
        for text, spans in zip(batch, settle(tokens, scores), strict=True):
            marked = (
                Annotation(start, end, text[start:end], "Disease" if chance > _SURE else UNSURE)
                for start, end, chance in spans
            )
            yield Document("", text, tuple(marked))


if __name__ == "__main__":
    typer.run(main)
