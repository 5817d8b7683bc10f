"""Deciding what mentions mean: a known name, the best candidate, or a reading of several parts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Floats
from nosolink.data.text import is_short_form
from nosolink.indexer import Index
from nosolink.search.composites import JOINERS, Reading, readings
from nosolink.search.evidence import Query
from nosolink.search.known import KnownNames
from nosolink.search.model import Model, probabilities
from nosolink.search.ranker import Ranker, Ranking


class Question(NamedTuple):
    """A mention that is not a known name, and the concepts that its article names."""

    text: str
    key: str
    nearby: frozenset[int] = frozenset()


class Choice(NamedTuple):
    """One concept for some text, given as the row of the name that matched."""

    text: str
    name: int
    score: float
    confidence: float


class Option(NamedTuple):
    """A possible answer: the whole mention as one concept (no reading), or a reading's parts."""

    choices: list[Choice]
    reading: Reading | None = None


class Decision(NamedTuple):
    choices: list[Choice]
    confidence: float


class Decider:
    """Scores each whole mention against its readings, in one batch."""

    def __init__(
        self, index: Index, known: KnownNames, certainty: Floats, ranker: Ranker, model: Model
    ) -> None:
        """`certainty` is the confidence in each name, should it be a known one."""
        self._index, self._known, self._certainty = index, known, certainty
        self.ranker, self._model = ranker, model

    def decide(
        self, questions: Sequence[Question], *, single: bool
    ) -> tuple[list[Decision], Ranking]:
        """A decision for each question, and a ranking that starts with a row for each."""
        options, ranking = self.options(questions, single=single)
        decisions = [Decision(first.choices, first.choices[0].confidence) for first, *_ in options]
        if contested := [i for i, several in enumerate(options) if len(several) > 1]:
            rows = [row for i in contested for row in self.features(options[i])]
            logits = iter(self._model.readings(np.array(rows)).tolist())
            for i in contested:
                chances = probabilities(np.array([next(logits) for _ in options[i]]))
                decisions[i] = self._best(options[i], chances.tolist())
        return decisions, ranking

    def options(
        self, questions: Sequence[Question], *, single: bool = False
    ) -> tuple[list[list[Option]], Ranking]:
        """For each question the whole, and then its readings."""
        known = self._known
        queries = [Query(q.key, is_short_form(q.text.strip()), q.nearby) for q in questions]
        read = [[] if single else readings(q.text, q.key, known) for q in questions]
        extra: dict[Query, int] = {}
        for question, found in zip(questions, read, strict=True):
            for part in (part for reading in found for part in reading.parts):
                if known.single(part) is None:
                    extra.setdefault(Query(part, False, question.nearby), len(queries) + len(extra))
        ranking = self.ranker.rank([*queries, *extra], self._model)
        columns = (ranking.names[:, 0], ranking.scores[:, 0], ranking.confidence)
        best = list(zip(*(column.tolist() for column in columns), strict=True))

        def choose(part: str, nearby: frozenset[int]) -> Choice:
            if (row := known.single(part)) is not None:
                return Choice(part, row, 1.0, float(self._certainty[row]))
            return Choice(part, *best[extra[Query(part, False, nearby)]])

        def whole(text: str, row: int, score: float, confidence: float) -> Option:
            rows = [row] if single else known.answer(row)
            texts = [self._index.names.texts[row] for row in rows] if len(rows) > 1 else [text]
            return Option([Choice(*pair, score, confidence) for pair in zip(texts, rows, strict=True)])

        return [
            [whole(question.text, *first)]
            + [Option([choose(part, question.nearby) for part in r.parts], r) for r in found]
            for question, first, found in zip(questions, best, read, strict=False)
        ], ranking

    def concepts(self, choices: list[Choice]) -> frozenset[int]:
        return frozenset(self._index.names.concepts.item(choice.name) for choice in choices)

    def features(self, options: list[Option]) -> list[list[float]]:
        """Each option's own strength, the whole's, and the best reading's."""
        whole = options[0].choices[0]
        whole_concept, matched = self.concepts([whole]), self._index.names.keys[whole.name].split()
        stems, (own, reference) = {word[:5] for word in matched}, self._index.scale
        rows = []
        for choices, reading in options:
            concepts = self.concepts(choices)
            scores = np.interp([choice.score for choice in choices], own, reference).tolist()
            rows.append([
                min(choice.confidence for choice in choices),
                min(scores),
                sum(scores) / len(scores),
                reading is None,
                len(concepts) == 1,
                len(concepts) < len(choices),
                len(choices) > 2,
                whole_concept <= concepts,
                min(reading.before, 2) if reading else 0,
                min(reading.after, 2) if reading else 0,
                any(" " not in choice.text and choice.score < 1 for choice in choices),
                min(self._index.profile.use_counts.item(concept) for concept in concepts) > 0,
                # A part that the whole's name leaves out is a reason to split.
                any(not stems & {word[:5] for word in choice.text.split()} for choice in choices),
            ])  # fmt: skip
        joiner = options[1].reading and options[1].reading.joiner
        shared = [
            *rows[0][:2],
            *max(row[:2] for row in rows[1:]),
            "and" in matched or "or" in matched,
        ]
        return [row + shared + [joiner == kind for kind in JOINERS] for row in rows]

    def _best(self, options: list[Option], chances: list[float]) -> Decision:
        """Options that come to the same concepts pool their chances."""
        answers: dict[frozenset[int], Decision] = {}
        for (choices, _), chance in zip(options, chances, strict=True):
            concepts = self.concepts(choices)
            first = answers.get(concepts, Decision(choices, 0.0))
            answers[concepts] = Decision(first.choices, first.confidence + chance)
        return max(answers.values(), key=lambda decision: decision.confidence)
