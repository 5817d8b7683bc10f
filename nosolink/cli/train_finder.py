"""`nosolink train-finder`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nosolink.cli.options import FinderOption, IndexOption, SeedOption
from nosolink.data.corpora import read_spans
from nosolink.data.files import require_free
from nosolink.errors import NosolinkError
from nosolink.finder import Finder
from nosolink.indexer import load_index

log = logging.getLogger(__name__)


def train_finder(
    corpora: Annotated[
        list[Path], Argument(metavar="CORPUS", help="Articles with their diseases marked.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The finder folder to make.")],
    finder: FinderOption = None,
    afresh: Annotated[
        bool, Option("--afresh", help="Start from nothing, instead of going on from --finder.")
    ] = False,
    index: IndexOption = None,
    epochs: Annotated[int, Option(min=1, help="Passes over the articles.")] = 12,
    seed: SeedOption = 0,
) -> None:
    """Teach the finder that `annotate` uses from your own annotated articles."""
    require_free(output)
    if finder and afresh:
        raise NosolinkError("give either --finder or --afresh")
    from nosolink.finder import training

    documents = read_spans(*corpora)
    start = None if afresh else Finder.load(finder) if finder else Finder.shipped()
    vocabulary = load_index(index).vocabulary if index else None
    trained = training.train_finder(
        documents, start=start, vocabulary=vocabulary, epochs=epochs, seed=seed
    )
    trained.save(output)
    log.info(f"Saved the finder in {output}")
