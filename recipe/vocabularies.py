"""Rebuild the two built-in vocabularies alone: `python -m recipe.vocabularies DATA_FOLDER`."""

import lzma
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from nosolink import resources
from nosolink.data.concepts import Vocabulary
from recipe.checks import check
from recipe.default import compile_default
from recipe.mesh import mesh_diseases
from recipe.mondo import compile_mondo, unstaged
from recipe.names import gist, holders
from recipe.sources import Sources
from recipe.tree import Tree

Data = Annotated[Path, typer.Argument(help="A folder with the files of recipe/pins.py in it.")]
Work = Annotated[Path, typer.Option(help="Keeps downloads and by-products.")]


def compile_vocabularies(sources: Sources) -> dict[str, Vocabulary]:
    """Both, checked, under their names in `resources.VOCABULARIES`."""
    mesh = mesh_diseases(sources)
    mondo = compile_mondo(sources, mesh)
    vocabularies = {"builtin": compile_default(sources, mesh, mondo), "mondo": mondo}
    check(vocabularies, sources.work / "flags.tsv")
    return vocabularies


def save_vocabularies(vocabularies: Mapping[str, Vocabulary], folder: Path) -> None:
    for name, vocabulary in vocabularies.items():
        path = folder / resources.VOCABULARIES[name].name
        path.write_bytes(lzma.compress(vocabulary.to_json()))


def training_vocabularies(sources: Sources, compiled: Mapping[str, Vocabulary]) -> list[Vocabulary]:
    """The default vocabulary, then the other synonym sets that the encoder learns from.

    The encoder draws a name towards its parents', so a disease keeps only the one that could stand
    in for it, and a phenotype only those that are diseases of the default vocabulary.
    """
    default = compiled["builtin"]
    diseases = (compiled["mondo"], unstaged(sources.ncit), sources.orphanet)
    named = holders(default)
    known = {term.id for term in sources.hpo if gist(term.name) in named}
    phenotypes = Vocabulary(
        replace(term, parents=tuple(filter(known.__contains__, term.parents)))
        for term in sources.hpo
    )
    return [default, *map(_with_one_parent, diseases), phenotypes]


def _with_one_parent(terms: Vocabulary) -> Vocabulary:
    tree = Tree(terms)
    return Vocabulary(replace(t, parents=tuple(tree.stand_ins(t.id, t.parents)[:1])) for t in terms)


def main(data: Data, work: Work = Path("build")) -> None:
    """Rebuild and check the built-in vocabularies, and leave the trained files as they are."""
    save_vocabularies(compile_vocabularies(Sources(work, data)), resources.FOLDER)


if __name__ == "__main__":
    typer.run(main)
