"""An index that lacks some concepts, to see whether their mentions are refused."""

from collections.abc import Set

from nosolink.errors import NosolinkError
from nosolink.indexer import Index
from nosolink.indexer.restrict import index_part


def without_concepts(index: Index, ids: Set[str]) -> Index:
    """Take out every concept that holds one of the ids. The others' mentions stay."""
    if part := index_part(index, (c for c in index.vocabulary if ids.isdisjoint(c.ids))):
        return part
    raise NosolinkError("the corpus uses every concept of the index, so none would be left")
