"""Link disease names to MeSH and OMIM concepts."""

from nosolink.data.concepts import Concept
from nosolink.errors import NosolinkError
from nosolink.indexer import add_to_index
from nosolink.search import Annotation, Candidate, Link, Linker, Part

__all__ = [
    "Annotation",
    "Candidate",
    "Concept",
    "Link",
    "Linker",
    "NosolinkError",
    "Part",
    "add_to_index",
]
