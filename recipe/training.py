"""Train the encoder, the lexicon and the ranker, twice: without the development sets, and with."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from nosolink import resources
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.encoder import Encoder
from nosolink.encoder.training import train_encoder
from recipe.confidence import fit_model
from recipe.lexicon import fit_lexicon
from recipe.trials import (
    Fold,
    Material,
    Trial,
    composite_trial,
    corpus_trials,
    mondo_trial,
    removed_trials,
    synonym_trial,
    unseen_trials,
)

log = logging.getLogger("recipe")

UNTAUGHT = "encoder-without-corpora"  # its folder, beside the development model

type Articles = Sequence[Sequence[Document]]  # of each corpus


def train(
    material: Material,
    taught: Sequence[Vocabulary],
    distilled: Encoder,
    articles: tuple[Articles, Articles],
    folders: tuple[Path, Path],
) -> None:
    """`articles` are the training and the development sets, and each has its folder to fill."""
    training, development = articles
    diseases = Vocabulary(chain(*taught))
    log.info("Training on the vocabularies")
    base = train_encoder(taught, start=distilled, epochs=3, rate=0.003)

    def learn(articles: Articles) -> Encoder:
        log.info("Training with %d articles", len(documents := [*chain(*articles)]))
        return train_encoder(taught, documents, start=base, epochs=2, rate=0.002)

    def fold(trained: Articles, held: Articles) -> Fold:
        # Users will also bring genes and drugs that no list has, so a third are left off it.
        listed = {kind: names[1::3] + names[2::3] for kind, names in material.others.items()}
        lexicon = fit_lexicon(diseases, listed, [*chain(*trained)], material.usage)
        return Fold(learn(trained), lexicon, trained, held)

    def finish(folder: Path, encoder: Encoder, articles: Articles) -> None:
        log.info("Fitting the ranker for %s", folder)
        lexicon = fit_lexicon(diseases, material.others, [*chain(*articles)], material.usage)
        model = fit_model(trials)
        shutil.rmtree(folder / resources.ENCODER.name, ignore_errors=True)
        encoder.save(folder / resources.ENCODER.name)
        model.save(folder / resources.RANKER.name)
        lexicon.save(folder / resources.LEXICON.name)

    def trials_of(fold: Fold, seed: int) -> Iterator[Trial]:
        yield from corpus_trials(fold, material, seed)
        yield from unseen_trials(replace(fold, encoder=base), material.lean)
        yield from removed_trials(fold, material, seed % 2)

    even, odd = ([documents[start::2] for documents in training] for start in (0, 1))
    last = fold(training, development)
    unaided = replace(last, encoder=distilled)
    trials = [
        *trials_of(fold(even, odd), seed=0),
        *trials_of(fold(odd, even), seed=1),
        mondo_trial(last, material),
        composite_trial(last, material.default),
        synonym_trial(unaided, material.default),
        synonym_trial(unaided, material.mondo),
    ]
    finish(folders[0], last.encoder, training)
    shutil.rmtree(folders[0] / UNTAUGHT, ignore_errors=True)
    base.save(folders[0] / UNTAUGHT)
    trials += trials_of(last, seed=2)
    both = [articles for pair in zip(training, development, strict=True) for articles in pair]
    finish(folders[1], learn(both), both)
