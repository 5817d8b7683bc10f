"""Deciding what a mention means: its best candidate, or a reading of several parts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats
from nosolink.indexer import Index
from nosolink.indexer.profile import content_words
from nosolink.search.composites import JOINERS, LISTS, MOST_READINGS, Reading, readings
from nosolink.search.evidence import Query
from nosolink.search.known import KnownNames
from nosolink.search.model import Model, probabilities
from nosolink.search.ranker import Ranker, Ranking


class Choice(NamedTuple):
    """One concept for some text, given as the row of the name that matched."""

    text: str
    name: int
    score: float
    confidence: float


class Option(NamedTuple):
    """A possible answer: the mention as a whole (no reading), or the parts of a reading."""

    choices: list[Choice]
    concepts: frozenset[int]
    reading: Reading | None


Decision = tuple[list[Choice], float]


class Decider:
    """Scores each whole mention against its readings, in one batch."""

    def __init__(self, index: Index, known: KnownNames, ranker: Ranker, model: Model) -> None:
        self._index, self._known, self.ranker, self._model = index, known, ranker, model

    def decide(self, queries: Sequence[Query], *, single: bool) -> tuple[list[Decision], Ranking]:
        """A decision for each query, and a ranking that starts with a row for each."""
        if single:
            ranking = self.ranker.rank(queries, self._model)
            return [([best], best.confidence) for best in _winners(queries, ranking)], ranking
        wholes, contests, ranking = self.contests(queries)
        decisions = [(choices, choices[0].confidence) for choices in wholes]
        if contests:
            features, present = self.features(list(contests.values()))
            chances = probabilities(np.where(present, self._model.readings(features), -np.inf))
            for (i, options), row in zip(contests.items(), chances.tolist(), strict=True):
                decisions[i] = _best(options, row)
        return decisions, ranking

    def contests(
        self, queries: Sequence[Query]
    ) -> tuple[list[list[Choice]], dict[int, list[Option]], Ranking]:
        """Each query's answer as a whole and, by position, the options of those with readings."""
        known = self._known
        read = {
            i: found for i, q in enumerate(queries) if (found := readings(q.text, q.key, known))
        }
        parts = dict.fromkeys(
            _part(queries[i], part)
            for i, found in read.items()
            for reading in found
            for part in reading.parts
            if known.single(part) is None
        )
        ranking = self.ranker.rank([*queries, *parts], self._model)
        winners = _winners([*queries, *parts], ranking)
        ranked = dict(zip(parts, winners[len(queries) :], strict=True))
        wholes = [jointly(winner, known) for winner in winners[: len(queries)]]

        def choose(part: str, query: Query) -> Choice:
            if (row := known.single(part)) is None:
                return ranked[_part(query, part)]
            return Choice(part, row, 1.0, known.confidence(row))

        def option(choices: list[Choice], reading: Reading | None = None) -> Option:
            concepts = frozenset([self._index.names.concepts.item(c.name) for c in choices])
            return Option(choices, concepts, reading)

        contests = {
            i: [option(wholes[i])]
            + [option([choose(part, queries[i]) for part in r.parts], r) for r in found]
            for i, found in read.items()
        }
        return wholes, contests, ranking

    def features(self, contests: list[list[Option]]) -> tuple[Floats, Bools]:
        """An array of contests by options by features, and which options take part."""
        present = np.arange(1 + MOST_READINGS) < np.array([[len(c)] for c in contests])
        rows = [row for options in contests for row in self._describe(options)]
        own = np.zeros((*present.shape, len(rows[0])))
        own[present] = rows
        scores, reference = self._index.scale
        own[present, 1:3] = np.interp(own[present, 1:3], scores, reference)
        present[:, 0] = [not self._overreaches(options) for options in contests]
        own[~present] = 0
        # Each option is judged beside the whole, and beside the strongest reading.
        rivals = np.concatenate([own[:, :1, :2], own[:, 1:, :2].max(axis=1, keepdims=True)], axis=2)
        return np.concatenate([own, rivals.repeat(present.shape[1], axis=1)], axis=2), present

    def _overreaches(self, options: list[Option]) -> bool:
        """Whether a list of known names is matched, as a whole, to a name that says more.

        "nausea/vomiting" is not "postoperative nausea and vomiting", however near.
        """
        (whole, *others), (parts, concepts, reading) = options[0].choices, options[1]
        if others or not reading or reading.joiner not in LISTS or len(concepts) < 2:
            return False
        said = {word[:5] for part in reading.parts for word in part.split()}
        matched = {word[:5] for word in content_words(self._index.names.keys[whole.name])}
        return all(part.score == 1 for part in parts) and not matched <= said

    def _describe(self, options: list[Option]) -> list[list[float]]:
        whole, first_reading = options[0], options[1].reading
        matched = self._index.names.keys[whole.choices[0].name].split()
        stems, uses = {word[:5] for word in matched}, self._index.profile.use_counts.item
        shared = [first_reading is not None and first_reading.joiner == kind for kind in JOINERS]
        rows = []
        for choices, concepts, reading in options:
            texts, _, scores, confidences = zip(*choices, strict=True)
            rows.append([
                min(confidences),
                min(scores),
                sum(scores) / len(scores),
                reading is None,
                len(concepts) == 1,
                len(concepts) < len(choices),
                len(choices) > 2,
                whole.concepts <= concepts,
                min(reading.before, 2) if reading else 0,
                min(reading.after, 2) if reading else 0,
                any(" " not in choice.text and choice.score < 1 for choice in choices),
                all(map(uses, concepts)),
                # A part that the whole's name leaves out is a reason to split.
                any(stems.isdisjoint([word[:5] for word in text.split()]) for text in texts),
                "and" in matched or "or" in matched,
                *shared,
            ])  # fmt: skip
        return rows


def jointly(choice: Choice, known: KnownNames) -> list[Choice]:
    """The choice, or every part of it if the name that matched is a known composite."""
    if len(rows := known.answer(choice.name)) == 1:
        return [choice]
    return [choice._replace(text=known.texts[row], name=row) for row in rows]


def _part(whole: Query, key: str) -> Query:
    """A part is made of keys, so a short form needs its capitals back: "DVT/PE"."""
    capitals = key.replace(" ", "").upper()
    return Query(capitals if capitals in whole.text else key, key, whole.nearby)


def _winners(queries: Sequence[Query], ranking: Ranking) -> list[Choice]:
    columns = (ranking.names[:, 0], ranking.scores[:, 0], ranking.confidence)
    texts = [query.text for query in queries]
    return list(map(Choice, texts, *(column.tolist() for column in columns), strict=False))


def _best(options: list[Option], chances: list[float]) -> Decision:
    """Options that come to the same concepts pool their chances."""
    answers: dict[frozenset[int], Decision] = {}
    for option, chance in zip(options, chances, strict=False):
        choices, pooled = answers.get(option.concepts, (option.choices, 0.0))
        answers[option.concepts] = choices, pooled + chance
    return max(answers.values(), key=lambda decision: decision[1])
