"""What the steps made of a batch. Explanations are read from it, and the model is fitted on it."""

from itertools import compress
from typing import NamedTuple

from nosolink.search.decide import Contests
from nosolink.search.look_up import Decision
from nosolink.search.model import Evidence
from nosolink.search.rank import Ranking
from nosolink.search.read import Item, Query
from nosolink.search.results import Link
from nosolink.search.retrieve import Shortlist


class Searched(NamedTuple):
    """The queries that were no known name. They are the first rows of the arrays; parts follow."""

    novel: list[Query]
    shortlist: Shortlist
    evidence: Evidence
    ranking: Ranking
    contests: Contests | None

    def other_things(self) -> set[Query]:
        """The queries that sound like no disease, or are listed as something else."""
        evidence = self.ranking.of_best
        other = (evidence["sounds_like_disease"] < 0) | (evidence["listed_as_other_thing"] > 0)
        return set(compress(self.novel, other[:, 0].tolist()))


class Trace(NamedTuple):
    """A link and items for each mention, and a decision for each query that is not blank."""

    links: list[Link]
    readings: list[list[Item]]
    decisions: dict[Query, Decision]
    searched: Searched | None
