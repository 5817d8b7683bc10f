"""Saying why each mention of a batch got its link."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from nosolink.arrays import Ints
from nosolink.indexer import Index
from nosolink.search.answer import candidate
from nosolink.search.decide import Contests
from nosolink.search.known import TRAITS, name_traits
from nosolink.search.read import Item, Query
from nosolink.search.results import Explanation, Link, Weighed
from nosolink.search.trace import Searched, Trace

_KINDS = (
    "correction",
    "preferred name",
    "synonym",
    "narrower disease's name",
    "corpus mention",
)


class Explainer:
    def __init__(self, index: Index, trace: Trace, threshold: float) -> None:
        self._index, self._trace, self._threshold = index, trace, threshold
        self._rows = {q: i for i, q in enumerate(trace.searched.novel if trace.searched else ())}

    def explained(self) -> list[Link]:
        pairs = zip(self._trace.links, self._trace.readings, strict=True)
        return [replace(link, explanation=self._explain(link, items)) for link, items in pairs]

    def _explain(self, link: Link, items: list[Item]) -> Explanation:
        if link.reason == "blank":
            return Explanation(("read: no letter or digit",))
        route: list[str] = []
        weighed: list[Weighed] = []
        for item in items:
            route.append(f"read: {'; '.join(_reading(item, link.text))}")
            if not item.query.key:
                continue
            choices, confidence = self._trace.decisions[item.query]
            if (searched := self._trace.searched) and item.query in self._rows:
                route += self._search_route(searched, item.query)
                weighed += self._ranked(searched, self._rows[item.query])
            else:
                weighed += [self._known(choice.name) for choice in choices]
                kind = _KINDS[self._index.names.kinds[choices[0].name]]
                route.append(f"look up: known as a {kind}")
            if items == [Item(item.query)] and link.confidence < confidence - 2e-4:
                route.append(f"discount: from {confidence:.2f}, for a rival outside the branch")
        verdict = f"no id ({link.reason})" if link.reason else " + ".join(link.ids)
        route.append(f"answer: {verdict}, at {link.confidence:.2f} against {self._threshold}")
        return Explanation(tuple(route), tuple(weighed))

    def _search_route(self, searched: Searched, query: Query) -> Iterator[str]:
        row, contests = self._rows[query], searched.contests
        names, key = searched.ranking.names[row], searched.shortlist.keys[row]
        yield "look up: no name, or one that is a short form or has several meanings"
        if contests and query in contests.options:
            splits = (option.split for option in contests.options[query])
            yield f"split: {' or '.join(str(list(split.parts)) for split in splits if split)}"
        mended = ", with its spelling mended" if key != query.key else ""
        yield f"retrieve: {(names >= 0).sum()} concepts near {key!r}{mended}"
        best = candidate(self._index, names.item(0), 0)
        yield f"rank: {best.id} is first, at {searched.ranking.confidence[row]:.2f}"
        if contests and query in contests.options:
            yield f"decide: {'; '.join(self._options(contests, query))}"

    def _options(self, contests: Contests, query: Query) -> Iterator[str]:
        row = self._contest_rows[query]
        for i, (_, concepts, split) in enumerate(contests.options[query]):
            ids = " + ".join(self._index.ids[concept] for concept in sorted(concepts))
            chance = f"at {contests.chances[row, i]:.2f}"
            verdict = chance if contests.allowed[row, i] else "says more than the mention"
            yield f"{'split' if split else 'whole'} {ids} {verdict}"

    def _ranked(self, searched: Searched, row: int) -> tuple[Weighed, ...]:
        """The first also has what its confidence was judged by."""
        order, names, scores, of_best, _ = searched.ranking
        evidence = [of_best.at(row, 0), *(searched.evidence.at(row, i) for i in order[row, 1:])]
        found = zip(names[row].tolist(), scores[row].tolist(), evidence, strict=True)
        return tuple(Weighed(candidate(self._index, n, s), e) for n, s, e in found if n >= 0)

    def _known(self, row: int) -> Weighed:
        cell = np.unravel_index(self._traits[row], tuple(TRAITS.values()))
        traits = dict(zip(TRAITS, map(float, cell), strict=True))
        del traits["kind"]  # which the route gives in words
        return Weighed(candidate(self._index, row, 1), traits)

    @cached_property
    def _traits(self) -> Ints:
        return name_traits(self._index)

    @cached_property
    def _contest_rows(self) -> dict[Query, int]:
        searched = self._trace.searched
        options = searched.contests.options if searched and searched.contests else ()
        return {query: row for row, query in enumerate(options)}


def _reading(item: Item, mention: str) -> Iterator[str]:
    text, key, _ = item.query
    if key:
        yield f"normalized to {key!r}" if text == mention else f"{text!r}, normalized to {key!r}"
    yield from (f"the id {cited.text} is {cited.id or 'unknown'}" for cited in item.cited)
    if item.qualifiers:
        yield f"set aside {', '.join(map(repr, item.qualifiers))}"
    if item.assertion != "present":
        yield item.assertion
    if item.refusal:
        yield item.refusal
