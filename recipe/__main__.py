"""Rebuild everything in nosolink/resources from its pinned sources and the two corpora."""

import hashlib
import logging
import lzma
import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from safetensors.torch import load_file, save_file

from nosolink import resources
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Document
from nosolink.encoder import Encoder
from nosolink.encoder.examples import Examples
from nosolink.encoder.training import train_encoder
from nosolink.search.lexicon import Lexicon
from recipe import teacher
from recipe.confidence import fit_model
from recipe.lexicon import fit_lexicon, non_diseases
from recipe.sources import Sources
from recipe.trials import Fold, Trial, synonym_trial, trials
from recipe.vocabulary import compile_vocabulary, lean_vocabulary

log = logging.getLogger("recipe")

# The SHA-256 of each corpus's training set, then of its development set.
CORPORA = {
    "NCBItrainset_corpus.txt": "f311381b28a6d0f641f57f4a963bb83619c2bdec5cd9caabb1381f894d5db817",
    "NCBIdevelopset_corpus.txt": "02db559974624ae9cbe6cd95d64d953e6926bb63afb6b25b63e53bd8b41a4b55",
    "CDR_TrainingSet.PubTator.txt": (
        "7afcec134e3d4871e74b0398d92850d3c9ac94c0bdc780003f2d60184c012bd8"
    ),
    "CDR_DevelopmentSet.PubTator.txt": (
        "9e18d8e700168887a7919e62f67ac2ce2357e3f409a48ee992906abdd80fe3e5"
    ),
}
Articles = Sequence[Sequence[Document]]


def main(
    corpora: Annotated[Path, typer.Argument(help="A folder with NCBI Disease and BC5CDR in it.")],
    work: Annotated[Path, typer.Option(help="Keeps downloads and by-products.")] = Path("build"),
) -> None:
    """Rebuild the built-in vocabulary, the encoder, the lexicon and the confidence model.

    WORK/development gets the same, made without the development sets, to choose settings with.
    """
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)
    log.setLevel(logging.INFO)
    read = [_read_pinned(corpora, name) for name in CORPORA]
    training, development = read[::2], read[1::2]
    sources = Sources(work)
    vocabulary, outside = compile_vocabulary(sources)
    diseases = Vocabulary([*vocabulary, *outside])
    lean, others = lean_vocabulary(sources, vocabulary), non_diseases(sources, diseases)
    distilled = _distilled([vocabulary, outside], sources, work)
    log.info("Training on the vocabularies")
    base = train_encoder([vocabulary, outside], start=distilled, epochs=3, rate=0.003)

    def learn(articles: Articles) -> Encoder:
        log.info("Training with %d articles", len(documents := [*chain(*articles)]))
        return train_encoder([vocabulary, outside], documents, start=base, epochs=2, rate=0.002)

    def fold(trained: Articles, held: Articles) -> Fold:
        # Users will also bring genes and drugs that no list has, so a third are left off it.
        listed = {kind: names[1::3] + names[2::3] for kind, names in others.items()}
        return Fold(
            learn(trained), fit_lexicon(diseases, listed, [*chain(*trained)]), trained, held
        )

    def sit(fold: Fold, seed: int) -> list[tuple[Trial, Lexicon]]:
        return [(t, fold.lexicon) for t in trials(fold, vocabulary, lean, others, seed)]

    def finish(folder: Path, encoder: Encoder, articles: Articles) -> None:
        log.info("Fitting confidence for %s", folder)
        model, lexicon = fit_model(sittings), fit_lexicon(diseases, others, [*chain(*articles)])
        shutil.rmtree(folder / resources.ENCODER.name, ignore_errors=True)
        encoder.save(folder / resources.ENCODER.name)
        model.save(folder / resources.RANKER.name)
        lexicon.save(folder / resources.LEXICON.name)
        (folder / resources.VOCABULARY.name).write_bytes(lzma.compress(vocabulary.to_json()))

    even, odd = ([documents[start::2] for documents in training] for start in (0, 1))
    sittings = sit(fold(even, odd), seed=0) + sit(fold(odd, even), seed=1)
    last = fold(training, development)
    sittings.append((synonym_trial(distilled, vocabulary, lean), last.lexicon))
    finish(work / "development", last.encoder, training)
    sittings += sit(last, seed=2)
    finish(resources.FOLDER, learn(read), read)


def _read_pinned(folder: Path, name: str) -> list[Document]:
    for path in folder.rglob(name):
        if hashlib.sha256(path.read_bytes()).hexdigest() == CORPORA[name]:
            return read_corpus(path)
    raise SystemExit(f"{folder} holds no {name} with the SHA-256 {CORPORA[name]}")


def _distilled(vocabularies: list[Vocabulary], sources: Sources, work: Path) -> Encoder:
    """An encoder that imitates the teacher, whose answers take minutes and so are kept."""
    keys = Examples(vocabularies).keys
    texts = teacher.lessons(keys, sources.hpo_prose)
    kept = work / f"teacher-{hashlib.sha256(repr(texts).encode()).hexdigest()[:12]}.safetensors"
    if not kept.exists():
        log.info("Asking %s about %d texts", teacher.TEACHER, len(texts))
        save_file({"targets": teacher.teach(texts)}, kept)
    return teacher.distil(keys, texts, load_file(kept)["targets"])


if __name__ == "__main__":
    typer.run(main)
