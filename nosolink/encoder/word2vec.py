"""Getting word vectors with gensim: from a word2vec file, or by training on text."""

import zlib
from collections.abc import Callable, Sequence
from gzip import BadGzipFile
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from nosolink.arrays import Floats, unit
from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.data.files import read_lines
from nosolink.data.text import normalize
from nosolink.encoder.cnn import CnnEncoder
from nosolink.encoder.words import DIMENSIONS, WordVectors
from nosolink.errors import NosolinkError, needs_extra

LIMIT = 1_000_000  # words read from a file, which lists the commonest first
ENCODER_LIMIT = 200_000  # fewer for an encoder, since every index holds a copy
EPOCHS = 10


def _gensim() -> Any:
    how = "pip cannot build it on Python 3.14: run `make gensim` in a clone, or in a conda "
    with needs_extra("word2vec", how + "environment `conda install -c conda-forge gensim`"):
        return import_module("gensim").models


def read_word2vec(path: Path, limit: int = LIMIT) -> WordVectors:
    """Read word2vec's binary format if the name has ".bin" in it, or else its text format."""
    binary, load = ".bin" in path.suffixes, _gensim().KeyedVectors.load_word2vec_format
    try:
        # An absolute path, since gensim would take "s3:name" for an address.
        read = load(path.absolute(), binary=binary, limit=limit)
    except (ValueError, EOFError, BadGzipFile, zlib.error) as error:
        raise NosolinkError(
            f"{path}: not in word2vec's {'binary' if binary else 'text'} format, which starts with "
            'the numbers of words and dimensions; only a binary file has ".bin" in its name'
        ) from error
    if not read.vectors.size or not np.isfinite(read.vectors).all():
        raise NosolinkError(f"{path}: holds no vectors, or values that are not finite")
    # One factor for all, to the length that the networks and unknown words start from.
    read.vectors /= np.linalg.norm(read.vectors[:10_000], axis=1).mean()
    return WordVectors(read.index_to_key, read.vectors)


def train_word2vec(
    vocabularies: Sequence[Vocabulary],
    documents: Sequence[Document],
    text: Path | None,
    tokenize: Callable[[str], Sequence[str]],
    seed: int = 0,
) -> WordVectors:
    """Skip-gram vectors from a file's lines, the articles, and each concept's names in a row."""
    lines = [line for _, line in read_lines(text)] if text else []
    lines += [document.text for document in documents]
    lines += [" ".join(concept.names) for vocabulary in vocabularies for concept in vocabulary]
    model = _gensim().Word2Vec(
        list(map(tokenize, lines)),
        vector_size=DIMENSIONS,
        sg=1,
        min_count=1,
        sample=1e-4,
        alpha=0.05,
        epochs=EPOCHS,
        seed=seed,
        workers=1,  # more would make the result differ from run to run
    )
    return WordVectors(model.wv.index_to_key, unit(_whitened(model.wv.vectors)))


def _whitened(vectors: Floats) -> Floats:
    """Even out the directions: vectors from little text crowd into a few."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return np.asarray(centred @ axes / np.sqrt(np.maximum(variances, 1e-6 * variances.max())))


def untrained_cnn(
    vocabularies: Sequence[Vocabulary],
    documents: Sequence[Document],
    file: Path | None,
    text: Path | None,
    seed: int = 0,
) -> CnnEncoder:
    """A CNN to start training from, over a word2vec `file` or else vectors trained on `text`."""
    if file:
        vectors = read_word2vec(file, ENCODER_LIMIT).respelled(normalize)
    else:
        vectors = train_word2vec(
            vocabularies, documents, text, lambda t: normalize(t).split(), seed
        )
    return CnnEncoder.untrained(vectors, seed)
