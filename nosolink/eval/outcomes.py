"""One mention's link beside its gold concepts: the rule for what counts as right."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Annotation
from nosolink.search import Link


@dataclass(frozen=True, slots=True)
class Outcome:
    """`article` is a position in the corpus, and `gold` and `best` hold primary ids.

    `best` is the answer whatever its confidence. `rank` is the place of the first gold concept
    among the candidates, from 1, or 0 if none is there.
    """

    article: int
    mention: Annotation
    link: Link
    gold: frozenset[str]
    best: frozenset[str]
    rank: int
    answered: bool
    subsets: frozenset[str]

    @classmethod
    def of(
        cls,
        article: int,
        mention: Annotation,
        link: Link,
        vocabulary: Vocabulary,
        threshold: float,
        subsets: frozenset[str],
    ) -> Self:
        gold, best = aligned(mention.ids, link.ids, vocabulary)
        ranked = dict.fromkeys(_held(candidate.id, vocabulary) for candidate in link.candidates)
        wanted = set(mention.ids)
        rank = next((place for place, ids in enumerate(ranked, 1) if wanted.intersection(ids)), 0)
        answered = bool(best) and link.confidence >= threshold
        return cls(article, mention, link, gold, best, rank, answered, subsets)

    @property
    def predicted(self) -> frozenset[str]:
        return self.best if self.answered else frozenset()

    @property
    def right(self) -> bool:
        """By exact set: the predicted concepts are the gold ones, no more and no fewer."""
        return self.predicted == self.gold


def aligned(
    gold: Iterable[str], predicted: Iterable[str], vocabulary: Vocabulary
) -> tuple[frozenset[str], frozenset[str]]:
    """Both as primary ids. Several concepts may hold one gold id: a predicted one is preferred."""
    held = sorted(_held(id_, vocabulary) for id_ in predicted)
    holders = {id_: ids[0] for ids in held for id_ in ids} | {ids[0]: ids[0] for ids in held}
    return (
        frozenset(holders.get(id_) or _held(id_, vocabulary)[0] for id_ in gold),
        frozenset(ids[0] for ids in held),
    )


def _held(id_: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """All ids of the concept with this one, the primary first."""
    concept = vocabulary.get(id_)
    return concept.ids if concept else (id_,)
