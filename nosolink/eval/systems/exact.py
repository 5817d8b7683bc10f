"""Chang's two look-up baselines."""

from collections.abc import Sequence

from nosolink.data.documents import Document
from nosolink.eval.systems.base import LabelledText, ReferenceSystem, ScoredNames


class Exact(ReferenceSystem):
    """Answers with every concept that has the mention as a name."""

    def key(self, text: str) -> str:
        return text

    def choose(self, matches: list[LabelledText]) -> ScoredNames:
        concepts = dict.fromkeys(concept for name in matches for concept in name.concepts)
        return [(LabelledText(matches[0].text, tuple(concepts)), 1.0)]

    def learn(self, documents: Sequence[Document]) -> None:
        self._table: dict[str, list[LabelledText]] = {}
        for name in self.names(documents):
            if key := self.key(name.text):
                self._table.setdefault(key, []).append(name)

    def rank(self, texts: Sequence[str], top_k: int) -> list[ScoredNames]:
        found = (self._table.get(self.key(text)) for text in texts)
        return [self.choose(matches) if matches else [] for matches in found]


class Lowercase(Exact):
    """The same, in lower case."""

    def key(self, text: str) -> str:
        return text.lower()
