"""Chang's TF-IDF baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from nosolink.arrays import Floats
from nosolink.data.documents import Document
from nosolink.eval.systems.base import ReferenceSystem, ScoredNames
from nosolink.eval.systems.ranking import NameTable

_stem = lru_cache(maxsize=2**16)(PorterStemmer().stem)


class Tfidf(ReferenceSystem):
    """The name nearest by the cosine of character 1- to 3-grams."""

    @dataclass(frozen=True)
    class Options(ReferenceSystem.Options):
        stem: bool = False

    def learn(self, documents: Sequence[Document]) -> None:
        self._table = NameTable(self.names(documents), self._key)
        self._vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), dtype=np.float32)
        self._names = self._vectorizer.fit_transform(self._table.keys)

    def rank(self, texts: Sequence[str], top_k: int) -> list[ScoredNames]:
        return self._table.rank(texts, self._cosines, top_k)

    def _cosines(self, keys: Sequence[str]) -> Floats:
        # Nearly every name shares a letter with every mention, so the product is dense anyway.
        return np.ascontiguousarray((self._names @ self._vectorizer.transform(keys).T.toarray()).T)

    def _key(self, text: str) -> str:
        return " ".join(map(_stem, text.split())) if self.options.stem else text.lower()
