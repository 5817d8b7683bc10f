"""Link disease names to MeSH and OMIM concepts."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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

# Imported on use, so that a program pays only for the parts that it needs.
_HOMES = dict.fromkeys(__all__, "search") | {
    "Concept": "data.concepts",
    "NosolinkError": "errors",
    "add_to_index": "indexer",
}

if not TYPE_CHECKING:  # which would take any misspelt name for valid

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
