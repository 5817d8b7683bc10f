"""`nosolink train`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nosolink.cli.options import CorpusOption, DeviceOption, SeedOption
from nosolink.data.corpora import read_corpus
from nosolink.data.files import require_free
from nosolink.data.vocabularies import read_vocabulary
from nosolink.encoder import load_encoder
from nosolink.errors import needs_extra

log = logging.getLogger(__name__)


def train(
    vocabularies: Annotated[
        list[str],
        Argument(help='Vocabulary files or "builtin": the one to link to, then more synonyms.'),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The encoder folder to make.")],
    corpus: CorpusOption = None,
    dev: Annotated[
        list[Path] | None, Option(help="Annotated articles that choose the best epoch.")
    ] = None,
    encoder: Annotated[
        str | None, Option(help='An encoder to start from: a folder, or "builtin".')
    ] = None,
    architecture: Annotated[str | None, Option(help="What to train.", show_default="ngram")] = None,
    epochs: Annotated[int, Option(min=0, help="Passes over the concepts.")] = 5,
    seed: SeedOption = 0,
    device: DeviceOption = "auto",
) -> None:
    """Train an encoder on synonyms and annotated mentions."""
    require_free(output)
    with needs_extra("train"):
        from nosolink.encoder.training import train_encoder
    trained = train_encoder(
        [read_vocabulary(path) for path in vocabularies],
        read_corpus(*corpus or []),
        development=read_corpus(*dev or []),
        start=load_encoder(encoder) if encoder else None,
        architecture=architecture,
        epochs=epochs,
        seed=seed,
        device=device,
    )
    trained.save(output)
    log.info(f"Saved the encoder in {output}")
