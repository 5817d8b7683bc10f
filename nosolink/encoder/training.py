"""Training an encoder from vocabularies and corpora."""

import logging
from collections.abc import Callable, Sequence
from pkgutil import resolve_name

import torch

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import Provenance
from nosolink.data.text import normalize
from nosolink.encoder.base import Encoder
from nosolink.encoder.examples import Examples
from nosolink.encoder.fitting import fit, torch_device
from nosolink.encoder.synonyms import SynonymTask
from nosolink.encoder.tower import Tower
from nosolink.errors import NosolinkError, first_line

log = logging.getLogger(__name__)

# Each is called with the training keys, an encoder to start from or None, and the seed.
TOWERS = {
    "ngram": "nosolink.encoder.ngram_tower:NgramTower",
    "cnn": "nosolink.encoder.cnn_tower:CnnTower",
    "transformer": "nosolink.encoder.transformer_tower:TransformerTower",
}
EPOCHS = 5


@torch.random.fork_rng(devices=[])  # the caller's random numbers go on as they were
def train_encoder(
    vocabularies: Sequence[Vocabulary],
    documents: Sequence[Document] = (),
    *,
    development: Sequence[Document] = (),
    start: Encoder | None = None,
    architecture: str | None = None,
    epochs: int = EPOCHS,
    rate: float | None = None,
    seed: int = 0,
    device: str = "auto",
) -> Encoder:
    """Learn from synonyms and annotated mentions. With no epochs, the encoder is untrained.

    The epoch that links `development` best is kept; without it, the last.
    """
    architecture = architecture or (start.architecture if start else "ngram")
    if architecture not in TOWERS:
        raise NosolinkError(f"unknown architecture {architecture!r}; known: {', '.join(TOWERS)}")
    if start and start.architecture != architecture:
        raise NosolinkError(f"cannot train a {architecture} encoder from a {start.architecture}")
    where = torch_device(device)
    examples = Examples(vocabularies, documents)

    def trained(on: torch.device) -> Encoder:
        torch.manual_seed(seed)
        tower: Tower = resolve_name(TOWERS[architecture])(examples.keys, start, seed).to(on)
        if epochs:
            score = _accuracy(tower, examples, development) if development else None
            task = SynonymTask(tower, examples)
            fit(tower, task, epochs=epochs, rate=rate or tower.rate, seed=seed, score=score)
        return tower.to_encoder()

    try:
        encoder = trained(where)
    except RuntimeError as error:  # as when the card is full
        if where.type == "cpu":
            raise
        if device == "cuda":
            raise NosolinkError(f"the GPU failed: {first_line(error)}") from error
        log.warning(f"Training anew on the CPU, since the GPU failed: {first_line(error)}")
        encoder = trained(torch.device("cpu"))
    encoder.provenance = examples.provenance | (start.provenance if start else Provenance())
    return encoder


def _accuracy(
    tower: Tower, examples: Examples, documents: Sequence[Document]
) -> Callable[[], float]:
    """The share of mentions whose nearest key in the first vocabulary has the right concept."""
    if not (labelled := examples.labelled(documents)):
        raise NosolinkError("no development mention has a concept of the vocabulary")
    keys = [normalize(text) for text, _ in labelled]
    rows = examples.first_vocabulary_rows()

    def score() -> float:
        names = tower.embed([examples.keys[row] for row in rows.tolist()])
        nearest = torch.cat([(block @ names.T).argmax(1) for block in tower.embed(keys).split(512)])
        found = examples.labels[rows[nearest.cpu().numpy()]]
        return float((found == [label for _, label in labelled]).mean())

    return score
