"""The seventh step: decide between a query's best candidate and the ways to split the query."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats
from nosolink.data.text import content_words
from nosolink.indexer import Index
from nosolink.search.known import KnownNames
from nosolink.search.look_up import Choice, Decision, with_parts
from nosolink.search.model import Columns, Evidence, Model, probabilities
from nosolink.search.rank import Ranking
from nosolink.search.read import Query
from nosolink.search.retrieve import Shortlist
from nosolink.search.split import JOINERS, LISTS, MOST_SPLITS, Split, part_query

_STEM = 5  # letters
_BARE = 0.5  # the least confidence in a name without its modifiers


class Option(NamedTuple):
    """A possible answer: the query as a whole (no split), or the parts of a split."""

    choices: list[Choice]
    concepts: frozenset[int]
    split: Split | None


class Contests(NamedTuple):
    """A row for each query that can be split, and a column for each option. The whole is first."""

    options: dict[Query, list[Option]]
    evidence: Evidence
    allowed: Bools
    chances: Floats


class Decider:
    def __init__(self, index: Index, known: KnownNames, model: Model) -> None:
        self._index, self._known, self._model = index, known, model

    def decide(
        self,
        novel: Sequence[Query],
        splits: Mapping[Query, list[Split]],
        shortlist: Shortlist,
        ranking: Ranking,
        single: bool,
    ) -> tuple[dict[Query, Decision], Contests | None]:
        """The shortlist holds the novel queries, and their parts that are novel."""
        columns = (ranking.names[:, 0], ranking.scores[:, 0], ranking.confidence)
        rows = zip(shortlist.queries, *(column.tolist() for column in columns), strict=True)
        best = {query: Choice(query.text, *row) for query, *row in rows}
        decisions = {
            q: ([best[q]] if single else with_parts(best[q], self._known), best[q].confidence)
            for q in novel
        }
        contests = self._contests(splits, decisions, best) if splits else None
        if contests:
            for query, row in zip(contests.options, contests.chances.tolist(), strict=True):
                decisions[query] = _likeliest(contests.options[query], row)
        return decisions | _bare_names(shortlist, decisions), contests

    def _contests(
        self,
        splits: Mapping[Query, list[Split]],
        wholes: Mapping[Query, Decision],
        best: Mapping[Query, Choice],
    ) -> Contests:
        options = {
            query: [self._option(wholes[query][0], None)]
            + [self._option(self._choices(query, split, best), split) for split in found]
            for query, found in splits.items()
        }
        evidence, allowed = self._weigh(list(options.values()))
        chances = probabilities(np.where(allowed, self._model.splits(evidence), -np.inf))
        return Contests(options, evidence, allowed, chances)

    def _choices(self, whole: Query, split: Split, best: Mapping[Query, Choice]) -> list[Choice]:
        return [
            best[part_query(whole, key)]
            if (row := self._known.single(key)) is None
            else Choice(key, row, 1.0, self._known.confidence(row))
            for key in split.parts
        ]

    def _option(self, choices: list[Choice], split: Split | None) -> Option:
        concept_of = self._index.names.concepts.item
        return Option(choices, frozenset([concept_of(c.name) for c in choices]), split)

    def _weigh(self, contests: list[list[Option]]) -> tuple[Evidence, Bools]:
        """The evidence for each option of each contest, and which options may win."""
        allowed = np.arange(1 + MOST_SPLITS) < np.array([[len(options)] for options in contests])
        rows = [row for options in contests for row in self._describe(options)]
        own = Evidence(tuple(rows[0]), np.zeros((*allowed.shape, len(rows[0]))))
        own.values[allowed] = [list(row.values()) for row in rows]
        scores, reference = self._index.scale
        for name in ("lowest_score", "mean_score"):
            own[name][:] = np.interp(own[name], scores, reference)
        allowed[:, 0] = [not self._whole_says_more(options) for options in contests]
        own.values[~allowed] = 0
        # Each option is judged beside the whole, and beside the strongest split.
        confidence, score = own["lowest_confidence"], own["lowest_score"]
        rivals: Columns = {
            "whole_confidence": confidence[:, :1],
            "whole_score": score[:, :1],
            "best_split_confidence": confidence[:, 1:].max(axis=1, keepdims=True),
            "best_split_score": score[:, 1:].max(axis=1, keepdims=True),
        }
        return own + Evidence.of(rivals, allowed.shape), allowed

    def _whole_says_more(self, options: list[Option]) -> bool:
        """Whether the query lists known names, and its nearest name has a word that they all lack.

        Syndromes are often named by a list of their signs and one word more. That word is a claim
        which the mention does not make: "breast and ovarian cancer" is not the hereditary syndrome,
        nor is "optic and auditory neuropathy" the X-linked one.
        """
        (whole, *others), (parts, concepts, split) = options[0].choices, options[1]
        if others or not split or split.joiner not in LISTS or len(concepts) < 2:
            return False
        said = _stems(" ".join(split.parts).split())
        matched = _stems(content_words(self._index.names.keys[whole.name]))
        return all(part.score == 1 for part in parts) and not matched <= said

    def _describe(self, options: list[Option]) -> list[dict[str, float]]:
        whole, first_split = options[0], options[1].split
        matched = self._index.names.keys[whole.choices[0].name].split()
        stems, uses = _stems(matched), self._index.statistics.use_counts.item
        joiner = first_split and first_split.joiner
        of_query = {
            "whole_name_is_list": "and" in matched or "or" in matched,
            **{f"joined_by_{kind}": joiner == kind for kind in JOINERS},
        }
        rows = []
        for choices, concepts, split in options:
            texts, names, scores, confidences = zip(*choices, strict=True)
            rows.append({
                "lowest_confidence": min(confidences),
                "lowest_score": min(scores),
                "mean_score": sum(scores) / len(scores),
                "is_whole": split is None,
                "one_concept": len(concepts) == 1,
                "parts_share_concept": len(concepts) < len(choices),
                "over_two_parts": len(choices) > 2,
                "includes_whole_concept": whole.concepts <= concepts,
                "vaguest_name": min(map(self._rarity.item, names)),
                "words_shared_before": min(split.before, 2) if split else 0,
                "words_shared_after": min(split.after, 2) if split else 0,
                "lone_word_guessed": any(" " not in c.text and c.score < 1 for c in choices),
                "all_used_in_corpus": all(map(uses, concepts)),
                "whole_name_omits_part": any(stems.isdisjoint(_stems(t.split())) for t in texts),
                **of_query,
            })  # fmt: skip
        return rows

    @cached_property
    def _rarity(self) -> Floats:
        """Of each name's rarest word. Only a query that can be split needs it."""
        weights = np.pad(self._index.statistics.word_weights, (0, 1))
        return np.asarray(weights[self._index.names.words].max(axis=1))


def _bare_names(shortlist: Shortlist, decisions: Mapping[Query, Decision]) -> dict[Query, Decision]:
    """In place of a poor guess, the name that a query only adds modifiers to: "pediatric cancer".

    That is true, if broad, but it can lose its share of the chances to many narrower concepts.
    """
    hits, found = shortlist.hits, {}
    for row, column in np.argwhere(shortlist.within.share >= 1).tolist():
        query = shortlist.queries[row]
        if query in decisions and decisions[query][1] < _BARE:
            name, score = hits.names.item(row, column), hits.scores.item(row, column)
            found[query] = [Choice(query.text, name, score, _BARE)], _BARE
    return found


def _stems(words: list[str]) -> set[str]:
    return {word[:_STEM] for word in words}


def _likeliest(options: list[Option], chances: list[float]) -> Decision:
    """Options that come to the same concepts pool their chances."""
    answers: dict[frozenset[int], Decision] = {}
    for option, chance in zip(options, chances, strict=False):
        choices, pooled = answers.get(option.concepts, (option.choices, 0.0))
        answers[option.concepts] = choices, pooled + chance
    return max(answers.values(), key=lambda decision: decision[1])
