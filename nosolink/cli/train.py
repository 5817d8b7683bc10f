"""`nosolink train`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from nosolink.cli.options import (
    CorpusOption,
    DeviceOption,
    PoolingOption,
    SeedOption,
    VocabulariesArgument,
)
from nosolink.data.corpora import read_corpus
from nosolink.data.files import require_free
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import load_encoder
from nosolink.errors import NosolinkError, needs_extra

log = logging.getLogger(__name__)


def train(
    vocabularies: VocabulariesArgument,
    output: Annotated[Path, Option("--output", "-o", help="The encoder folder to make.")],
    corpus: CorpusOption = None,
    dev: Annotated[
        list[Path] | None, Option(help="Annotated articles that choose the best epoch.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help='An encoder to start from: a folder, a hub name, or "builtin".')
    ] = None,
    architecture: Annotated[
        str | None,
        Option(help="ngram, cnn or transformer.", show_default="the encoder's, or ngram"),
    ] = None,
    pooling: PoolingOption = None,
    word_vectors: Annotated[
        Path | None, Option(help="A word2vec file to start a cnn from.")
    ] = None,
    text: Annotated[
        Path | None, Option(help="Text to train a cnn's word vectors on first.")
    ] = None,
    epochs: Annotated[
        int | None,
        Option(min=0, help="Passes over the concepts.", show_default="5; 1 for a transformer"),
    ] = None,
    seed: SeedOption = 0,
    device: DeviceOption = "auto",
) -> None:
    """Train an encoder on synonyms and annotated mentions. For spans, see train-finder."""
    require_free(output)
    if sum(map(bool, (encoder, word_vectors, text))) > 1:
        raise NosolinkError("give only one of --encoder, --word-vectors and --text")
    if (word_vectors or text) and architecture not in (None, "cnn"):
        raise NosolinkError("--word-vectors and --text are for --architecture cnn")
    with needs_extra("train"):
        from nosolink.encoder.training import EPOCHS, train_encoder
    concepts = [read_vocabulary(path) for path in vocabularies]
    documents, development = read_corpus(*corpus or []), read_corpus(*dev or [])
    start = load_encoder(encoder, pooling=pooling) if encoder or pooling else None
    if word_vectors or text:
        from nosolink.encoder.word2vec import untrained_cnn

        start = untrained_cnn(concepts, documents, word_vectors, text, seed)
    if epochs is None:
        epochs = 1 if start and start.architecture == "transformer" else EPOCHS
    trained = train_encoder(
        concepts,
        documents,
        development=development,
        start=start,
        architecture=architecture,
        epochs=epochs,
        seed=seed,
        device=device,
    )
    trained.save(output)
    log.info(f"Saved the encoder in {output}")
