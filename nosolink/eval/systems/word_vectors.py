"""Chang's word-vector baseline, and the words and vectors that the two networks start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from nltk.tokenize import NLTKWordTokenizer

from nosolink.arrays import Floats, unit
from nosolink.data.documents import Document
from nosolink.encoder.word2vec import read_word2vec, train_word2vec
from nosolink.encoder.words import Windows, WordVectors
from nosolink.errors import NosolinkError
from nosolink.eval.systems.base import ReferenceSystem, ScoredNames
from nosolink.eval.systems.ranking import NameTable

Tokens = tuple[str, ...]

_split = lru_cache(maxsize=2**17)(NLTKWordTokenizer().tokenize)


def tokenize(text: str) -> Tokens:
    """nltk's `word_tokenize` in lower case. Going word by word needs no sentence model.

    Hyphens and slashes part words too, since vectors from little text know few compounds.
    """
    words = text.lower().replace("-", " ").replace("/", " ").split()
    return tuple(token for word in words for token in _split(word))


class WordVectorSystem(ReferenceSystem):
    """A system on word vectors."""

    @dataclass(frozen=True)
    class Options(ReferenceSystem.Options):
        vectors: Path | None = None  # a word2vec file
        text: Path | None = None  # or else more text to train them on
        seed: int = 0

    learns = True

    def word_vectors(self, documents: Sequence[Document]) -> WordVectors:
        options = self.options
        if options.vectors and options.text:
            raise NosolinkError("give either vectors, or text to train them on")
        if options.vectors:
            return read_word2vec(options.vectors)
        return train_word2vec([self.vocabulary], documents, options.text, tokenize, options.seed)


class MeanVector(WordVectorSystem):
    """The name nearest by the cosine of mean word vectors."""

    def learn(self, documents: Sequence[Document]) -> None:
        self._vectors = self.word_vectors(documents)
        self._table = NameTable(self.names(documents), lambda text: tuple(sorted(tokenize(text))))
        self._names = self._encode(self._table.keys)

    def rank(self, texts: Sequence[str], top_k: int) -> list[ScoredNames]:
        return self._table.rank(texts, lambda keys: self._encode(keys) @ self._names.T, top_k)

    def _encode(self, keys: Sequence[Tokens]) -> Floats:
        tokens, cells, starts = Windows.over(keys, 1)
        return unit(np.add.reduceat(self._vectors.of(tokens)[cells[:, 0] - 1], starts))
