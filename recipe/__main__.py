"""Rebuild everything in nosolink/resources from its pinned sources and the two corpora."""

import logging
import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import typer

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
from recipe.default import lean_vocabulary
from recipe.lexicon import fit_lexicon, non_diseases
from recipe.mesh import mesh_diseases
from recipe.pins import pinned_file
from recipe.sources import Sources
from recipe.trials import Fold, Trial, synonym_trial, trials
from recipe.vocabularies import (
    Data,
    Work,
    compile_vocabularies,
    save_vocabularies,
    training_vocabularies,
)

log = logging.getLogger("recipe")

# Each corpus's training set, then its development set.
CORPORA = (
    "NCBItrainset_corpus.txt",
    "NCBIdevelopset_corpus.txt",
    "CDR_TrainingSet.PubTator.txt",
    "CDR_DevelopmentSet.PubTator.txt",
)
Articles = Sequence[Sequence[Document]]


def main(data: Data, work: Work = Path("build")) -> None:
    """Rebuild the built-in vocabularies, the encoder, the lexicon and the confidence model.

    WORK/development gets the same, made without the development sets, to choose settings with.
    """
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)
    log.setLevel(logging.INFO)
    read = [read_corpus(pinned_file(data, name)) for name in CORPORA]
    training, development = read[::2], read[1::2]
    sources = Sources(work, data)
    log.info("Compiling the vocabularies")
    compiled = compile_vocabularies(sources)
    vocabulary, taught = compiled["builtin"], training_vocabularies(sources, compiled)
    diseases = Vocabulary(chain(*taught))
    lean = lean_vocabulary(mesh_diseases(sources), vocabulary)
    others = non_diseases(sources, diseases)
    distilled = _distilled(taught, sources)
    log.info("Training on the vocabularies")
    base = train_encoder(taught, start=distilled, epochs=3, rate=0.003)

    def learn(articles: Articles) -> Encoder:
        log.info("Training with %d articles", len(documents := [*chain(*articles)]))
        return train_encoder(taught, documents, start=base, epochs=2, rate=0.002)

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
        save_vocabularies(compiled, folder)

    even, odd = ([documents[start::2] for documents in training] for start in (0, 1))
    sittings = sit(fold(even, odd), seed=0) + sit(fold(odd, even), seed=1)
    last = fold(training, development)
    sittings.append((synonym_trial(distilled, vocabulary, lean), last.lexicon))
    finish(work / "development", last.encoder, training)
    sittings += sit(last, seed=2)
    finish(resources.FOLDER, learn(read), read)


def _distilled(vocabularies: list[Vocabulary], sources: Sources) -> Encoder:
    """An encoder that imitates the teacher."""
    keys = Examples(vocabularies).keys
    texts = teacher.lessons(keys, sources.hpo_prose)
    log.info("Asking %s about %d texts", teacher.TEACHER, len(texts))
    return teacher.distil(keys, texts, teacher.teach(texts, sources.work / "teacher"))


if __name__ == "__main__":
    typer.run(main)
