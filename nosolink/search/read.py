"""The first step: read a mention's words, in the light of its article, before any is looked up."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from nosolink.data.text import normalize
from nosolink.search.article import Article

type Mention = tuple[str, Article | None]


class Query(NamedTuple):
    """Text to find a concept for, with its short forms written out, and its key."""

    text: str
    key: str
    article: Article | None = None


def read(mentions: Iterable[Mention], corrected: Set[str]) -> list[Query]:
    """A query for each mention. A corrected one ignores an article that does not define it."""
    queries = []
    for text, article in mentions:
        if article and corrected and normalize(text) in corrected and not article.defines(text):
            article = None
        resolved = article.resolve(text) if article else text
        queries.append(Query(resolved, normalize(resolved), article))
    return queries
