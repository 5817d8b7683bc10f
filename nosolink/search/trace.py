"""What the steps made of a batch. Explanations are read from it, and the model is fitted on it."""

from typing import NamedTuple

from nosolink.search.decide import Contests
from nosolink.search.look_up import Decision
from nosolink.search.model import Evidence
from nosolink.search.rank import Ranking
from nosolink.search.read import Query
from nosolink.search.results import Link
from nosolink.search.retrieve import Shortlist


class Searched(NamedTuple):
    """The queries that were no known name. They are the first rows of the arrays; parts follow."""

    novel: list[Query]
    shortlist: Shortlist
    evidence: Evidence
    ranking: Ranking
    contests: Contests | None


class Trace(NamedTuple):
    """A link and a query for each mention, and a decision for each query that is not blank."""

    links: list[Link]
    queries: list[Query]
    decisions: dict[Query, Decision]
    searched: Searched | None
