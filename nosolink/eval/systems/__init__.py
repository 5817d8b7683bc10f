"""Published systems and their baselines, to be scored beside `Linker`."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name

from nosolink.data.concepts import Vocabulary
from nosolink.data.documents import Document
from nosolink.errors import NosolinkError, needs_extra
from nosolink.eval.systems.base import ReferenceSystem
from nosolink.eval.systems.options import parse_options

# Imported on use, since most need an extra.
SYSTEMS = {
    "exact": "exact:Exact",
    "lowercase": "exact:Lowercase",
    "dictionary": "dictionary:Dictionary",
    "tfidf": "tfidf:Tfidf",
    "word-vectors": "word_vectors:MeanVector",
    "chang": "chang:Chang",
    "nguyen": "nguyen:Nguyen",
}


def make_system(
    name: str,
    vocabulary: Vocabulary,
    documents: Sequence[Document] = (),
    options: Mapping[str, str] | None = None,
) -> ReferenceSystem:
    """Set up a system, training it on `documents` if it learns. `options` are as a user types."""
    if name not in SYSTEMS:
        raise NosolinkError(f"unknown system {name!r}; known: {', '.join(SYSTEMS)}")
    with needs_extra("eval"):
        kind: type[ReferenceSystem] = resolve_name(f"{__name__}.{SYSTEMS[name]}")
    return kind(vocabulary, documents, parse_options(kind.Options, options or {}, name))
