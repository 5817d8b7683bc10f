"""The strings that the speed benchmarks link."""

import gzip
import random
from collections.abc import Iterable
from pathlib import Path

from benchmarks.corpora import corpora, trial_conditions
from nosolink.data.documents import Document
from nosolink.data.pubtator import read_pubtator
from nosolink.data.text import normalize


def articles(data: Path) -> list[Document]:
    """Every article of both corpora."""
    paths = [path for c in corpora(data) for path in (c.train, c.development, c.test)]
    return [document for path in paths for document in read_pubtator(path)]


def distinct(documents: Iterable[Document], *, diseases: bool = True) -> list[str]:
    """The distinct disease strings with a concept, or the others, in a fixed random order."""
    labelled = (a for document in documents for a in document.annotations if a.ids)
    texts = sorted({a.text for a in labelled if a.is_disease == diseases})
    random.Random(0).shuffle(texts)
    return texts


def conditions(data: Path) -> list[str]:
    """The conditions of registered trials, as their sponsors typed them."""
    with gzip.open(trial_conditions(data), "rt", encoding="utf-8") as file:
        _header, *rows = file
    return [row.rstrip("\n").split("\t", 1)[1] for row in rows]


def unmatched(texts: Iterable[str], names: Iterable[str]) -> list[str]:
    """The strings that equal no name, even after normalization."""
    keys = set(map(normalize, names))
    return [text for text in texts if normalize(text) not in keys]
