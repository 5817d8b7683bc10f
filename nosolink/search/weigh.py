"""The fifth step: weigh each shortlisted candidate, as named features.

No feature belongs to any one concept, so one model serves every vocabulary.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nosolink.arrays import Bools, Floats, Ints
from nosolink.data.text import FUNCTION_WORDS, content_words
from nosolink.encoder.features import numbered, pack_letters, word_lists
from nosolink.indexer import Index
from nosolink.indexer.names import WORDS, form_digests
from nosolink.indexer.rows import NameKind
from nosolink.search.lexicon import Lexicon
from nosolink.search.model import Columns, Evidence
from nosolink.search.read import Query
from nosolink.search.reading.qualifiers import modifiers
from nosolink.search.retrieve import Shortlist

_STEM = 2**40 - 1  # the first five letters of a packed word
_UNKNOWN, _NONE = -2, -3  # a mention's word that no name has, and its padding
_TYPICAL_ODDS = 4.0
_GENERIC = ("disease", "disorder", "complication")  # as "mood disorder" adds to "mood"
# Steps of the golden ratio, since even ones could meet every concept at its preferred name.
_SPREAD = [i * 0.618034 % 1 for i in range(200)]


class _Words(NamedTuple):
    """A row for each word, and a last one for the padding."""

    stems: Ints
    weights: Floats
    marks: Bools

    @classmethod
    def of(cls, words: list[str], weights: Floats) -> _Words:
        marks = [len(word) == 1 or word.isdigit() for word in words]  # "type 2", "hepatitis B"
        stems = pack_letters([*words, ""]) & _STEM
        wide = np.concatenate([weights, [0]], dtype=np.float64)  # sums alike in any batch
        return cls(stems, wide, np.array([*marks, False]))


class Weigher:
    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index, self._lexicon, statistics = index, lexicon, index.statistics
        self._positions = {word: i for i, word in enumerate(index.words)}
        self._words = _Words.of(index.words, statistics.word_weights)
        self._generic = np.array([word in _GENERIC for word in (*index.words, "")])
        self._has_narrower = float(np.any(index.names.kinds == NameKind.NARROWER))
        self._has_corpus = float(statistics.use_counts.any())
        self._has_hierarchy = float(statistics.child_counts.any())
        self._of_concepts = {
            "concept_uses": np.log1p(statistics.use_counts),  # in the index's corpus
            "concept_names": np.log1p(statistics.name_counts),
            "concept_children": np.log1p(statistics.child_counts),
            "mesh_supplement": statistics.tiers == 1,
            "omim_entry": statistics.tiers == 2,
        }
        # How often texts use any name of a concept. A short form's uses may be another's.
        names = index.names
        self._popularity = np.zeros(len(index.ids))
        np.maximum.at(self._popularity, names.concepts, lexicon.uses(names.forms) * ~names.short)
        # A user's vocabulary of phenotypes or drugs must not have its own kind refused.
        sample = [index.names.keys[int(place * len(index.names.keys))] for place in _SPREAD]
        self._only_diseases = np.mean(lexicon.judge(sample)[0] > 0) > 0.8

    def weigh(self, shortlist: Shortlist) -> tuple[Evidence, Columns]:
        """The evidence for each query's candidates, and what is known of each query itself."""
        queries, keys, short, hits, preferred, initials, within = shortlist
        names = self._index.names
        concepts, kinds = names.concepts[hits.names], names.kinds[hits.names]
        of_concept = {name: column[concepts] for name, column in self._of_concepts.items()}
        popularity = self._popularity[concepts]
        concepts[hits.names < 0] = -2
        own, reference = self._index.scale
        scores, preferred = np.interp([hits.scores, preferred], own, reference)
        behind, equal, has_initials = scores - scores[:, :1], scores > 0.999, initials > 0
        mended = [key != query.key for key, query in zip(keys, queries, strict=True)]
        renown = of_concept["concept_names"] + of_concept["concept_children"]
        # Counts are taken as log(1 + count).
        columns: Columns = {
            "score": scores,  # the cosine of the concept's nearest name
            "behind_nearest": behind,
            "ahead_of_second": np.maximum(scores - scores[:, 1:2], 0),
            "same_words": equal,
            "homonym": equal.sum(axis=1, keepdims=True) > 1,
            "preferred_name_score": preferred,
            "near_names": np.log1p(hits.counts),  # the concept's, among those that were scanned
            "name_is_preferred": kinds <= NameKind.PREFERRED,
            "name_is_narrower": kinds == NameKind.NARROWER,
            "name_from_corpus": kinds == NameKind.MENTION,
            "name_is_composite": names.joint[hits.names],
            "name_uses": np.log1p(names.uses[hits.names]),
            "name_is_short_form": names.short[hits.names],
            "mention_is_short_form": short[:, None],
            "mention_was_mended": np.array(mended)[:, None],
            "initials_fit": has_initials / np.maximum(initials, 1) ** 0.5,
            "concepts_with_initials": np.log1p(initials.max(axis=1, keepdims=True)),
            "initials_and_renown": has_initials * renown,
            "short_form_and_popularity": short[:, None] * popularity,
            "share_that_names_it": within.share,
            "head_names_it": within.at_head,
            "longest_name_within": within.share.max(axis=1, keepdims=True),
            "index_has_corpus": self._has_corpus,
            "index_has_hierarchy": self._has_hierarchy,
            **of_concept,
            **self._overlap(keys, hits.names),
            **self._relatives(queries, concepts, np.exp(10 * behind)),
        }
        return Evidence.of(columns, scores.shape), self._of_queries(shortlist)

    def _of_queries(self, shortlist: Shortlist) -> Columns:
        keys, places = numbered([*(q.key for q in shortlist.queries), *shortlist.within.heads])
        asked, heads = places.reshape(2, -1)
        odds, listed = self._lexicon.judge(keys)
        listed = listed[asked]
        if not self._only_diseases:
            odds[:], listed[:] = _TYPICAL_ODDS, False
        best, uses = shortlist.hits.scores[:, 0], self._lexicon.uses(form_digests(keys))[asked]
        # "cold" is a word, and "COLD" a lung disease too.
        is_both = shortlist.short & (best > 0.999)
        return {
            "sounds_like_disease": np.tanh(odds[asked] / 4),
            "head_sounds_like_disease": np.tanh(odds[heads] / 4),
            "listed_as_other_thing": listed & ~is_both,
            "short_form_of_other_thing": listed & is_both,
            "common_name_unmatched": uses * (best < 0.999),
            # An index with narrower names has nearly every name of the diseases that it holds.
            "common_name_not_held": uses * self._has_narrower * (best < 0.999),
        }

    def _overlap(self, keys: list[str], names: Ints) -> Columns:
        """How much of the mention the name covers, and how much of the name the mention does."""
        distinct, rows = word_lists(map(content_words, keys))
        asked = rows.padded(WORDS).T[:, :, None]
        bare = _bare(keys)
        positions = np.array([self._positions.get(word, _UNKNOWN) for word in distinct] + [_NONE])
        weights = np.where(positions < 0, 1, self._words.weights.take(positions, mode="clip"))
        words = _Words.of(distinct, weights[:-1])
        found = np.ascontiguousarray(self._index.names.words[names].transpose(2, 0, 1))

        # Axes: the mention's words, the name's words, queries, candidates.
        places = positions[asked].astype(np.int32)
        same = places.repeat(found.shape[2], axis=2)[:, None] == found
        alike = (
            words.stems[asked].repeat(found.shape[2], axis=2)[:, None] == self._words.stems[found]
        )
        met, sizes = alike.any(axis=1), np.maximum((asked >= 0).sum(axis=0), 1)
        return {
            **_coverage("mention", words, asked, same.any(axis=1), met),
            **_coverage("name", self._words, found, same.any(axis=0), alike.any(axis=0)),
            "bare_rarest_missed": (words.weights[asked] * ~met * bare).max(axis=0),
            "modifiers_met": (met & ~bare).sum(axis=0),
            "name_adds_word_for_disease": (self._generic[found] & ~alike.any(axis=0)).any(axis=0),
            "mention_words_unknown": (places == _UNKNOWN).sum(axis=0) / sizes,
            "mention_characters": np.minimum(list(map(len, keys)), 12)[:, None],
            "last_word_met": met[sizes[:, 0] - 1, np.arange(len(keys))],  # usually the head
        }

    def _relatives(self, queries: Sequence[Query], concepts: Ints, strength: Floats) -> Columns:
        """A candidate's children and parents among its rivals, and its ties to the article."""
        parents = self._index.statistics.parents
        above = np.where(concepts[..., None] >= 0, parents.take(concepts, 0, mode="clip"), -1)
        is_parent = (above.transpose(2, 0, 1).copy()[..., None] == concepts[:, None]).any(axis=0)
        named, is_above, is_below, has_article = np.zeros((4, *concepts.shape), bool)
        by_article = defaultdict(list)
        for i, query in enumerate(queries):
            if query.article and query.article.concepts:
                by_article[query.article.concepts].append(i)
        for nearby, rows in by_article.items():
            broader, own = set(parents[list(nearby)].flat), concepts[rows].tolist()
            named[rows] = [[concept in nearby for concept in row] for row in own]
            is_above[rows] = [[concept in broader for concept in row] for row in own]
            is_below[rows] = [[not nearby.isdisjoint(p) for p in r] for r in above[rows].tolist()]
            has_article[rows] = True
        return {
            "children_among_rivals": np.einsum("ncp,nc->np", is_parent, strength),
            "parents_among_rivals": np.einsum("ncp,np->nc", is_parent, strength),
            "article_names_it": named,
            "article_names_child": is_above,
            "article_names_parent": is_below,
            "article_names_any": has_article,
        }


def _bare(keys: list[str]) -> Bools:
    """For each place among the content words of each key, whether it holds no modifier."""
    bare = np.ones((WORDS, len(keys), 1), bool)
    for i, words in enumerate(map(str.split, keys)):
        if aside := modifiers(words):
            marks = [at not in aside for at, word in enumerate(words) if word not in FUNCTION_WORDS]
            bare[: len(marks), i, 0] = marks[:WORDS]
    return bare


def _coverage(side: str, table: _Words, words: Ints, same: Bools, alike: Bools) -> Columns:
    """How the words of one side, weighted by rarity, are met by the other's words or stems."""
    weights = table.weights[words]
    total = weights.sum(axis=0) + 1e-6
    missed = weights * ~alike
    return {
        f"{side}_share_met": (weights * same).sum(axis=0) / total,
        f"{side}_share_missed": missed.sum(axis=0) / total,
        f"{side}_rarest_missed": missed.max(axis=0),
        f"{side}_number_missed": np.any(table.marks[words] & ~same, axis=0),
        f"{side}_words": np.log1p((words >= 0).sum(axis=0)),
    }
