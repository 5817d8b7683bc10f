"""Rebuild everything in nosolink/resources from its pinned sources and the two corpora."""

import logging
from itertools import chain
from pathlib import Path

import typer

from nosolink import resources
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.encoder import Encoder
from nosolink.encoder.examples import Examples
from recipe import teacher
from recipe.default import lean_vocabulary
from recipe.lexicon import non_diseases
from recipe.mesh import mesh_diseases
from recipe.pins import pinned_file
from recipe.sources import Sources
from recipe.training import train
from recipe.trials import Material
from recipe.usage import Usage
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


def main(data: Data, work: Work = Path("build")) -> None:
    """Rebuild the built-in vocabularies, the encoder, the lexicon and the confidence model.

    WORK/development gets the same, made without the development sets, to choose settings with.
    """
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.WARNING)
    log.setLevel(logging.INFO)
    read = [read_corpus(pinned_file(data, name)) for name in CORPORA]
    sources = Sources(work, data)
    log.info("Compiling the vocabularies")
    compiled = compile_vocabularies(sources)
    taught = training_vocabularies(sources, compiled)
    material, distilled = _material(sources, compiled, taught), _distilled(taught, sources)
    folders = work / "development", resources.FOLDER
    train(material, taught, distilled, (read[::2], read[1::2]), folders)
    save_vocabularies(compiled, resources.FOLDER)


def _material(
    sources: Sources, compiled: dict[str, Vocabulary], taught: list[Vocabulary]
) -> Material:
    diseases, default = Vocabulary(chain(*taught)), compiled["builtin"]
    usage = Usage.of(diseases, sources.abstracts, sources.conditions)
    lean = lean_vocabulary(mesh_diseases(sources), default)
    return Material(default, lean, compiled["mondo"], non_diseases(sources, diseases, usage), usage)


def _distilled(vocabularies: list[Vocabulary], sources: Sources) -> Encoder:
    """An encoder that imitates the teacher."""
    keys = Examples(vocabularies).keys
    texts = teacher.lessons(keys, sources.hpo_prose)
    log.info("Asking %s about %d texts", teacher.TEACHER, len(texts))
    return teacher.distil(keys, texts, teacher.teach(texts, sources.work / "teacher"))


if __name__ == "__main__":
    typer.run(main)
