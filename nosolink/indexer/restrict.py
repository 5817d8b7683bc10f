"""The part of an index that lies in a branch of the hierarchy or under an id prefix."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.text import normalize
from nosolink.errors import NosolinkError
from nosolink.indexer.build import derive_index, reusing
from nosolink.indexer.index import Index
from nosolink.indexer.rows import by_key


def restrict_index(index: Index, branches: Sequence[str], prefixes: Sequence[str]) -> Index:
    """Keep the concepts in any of the branches whose primary id has any of the prefixes."""
    concepts = index.vocabulary.branches(branches) if branches else index.vocabulary.concepts
    starts = tuple(prefix.strip().casefold() for prefix in prefixes) or ""
    if part := index_part(index, (c for c in concepts if c.id.casefold().startswith(starts))):
        return part
    where = " in that branch" if branches else ""
    wanted = f"an id that starts with {' or '.join(prefixes)}" if prefixes else "a name"
    held = ", ".join(sorted({id_.partition(":")[0] for id_ in index.ids if ":" in id_}))
    advice = f"; this index's ids start with {held}, and --to maps them to others" * bool(held)
    raise NosolinkError(f"no concept{where} has {wanted}{advice if prefixes else ''}")


def index_part(index: Index, concepts: Iterable[Concept]) -> Index | None:
    """These of an index's concepts, or None if they have no name. Their vectors are reused.

    The result is an index like any other, so nothing outside it can answer.
    """
    vocabulary = Vocabulary(concepts, index.concepts.releases)
    if not any(normalize(name) for concept in vocabulary for name in concept.names):
        return None
    inside = set(vocabulary.positions).issuperset  # a composite goes if any of its concepts does
    contents = replace(
        index,
        mentions=[mention for mention in index.mentions if inside(mention.ids)],
        corrections=[c for c in by_key(index.corrections).values() if inside(c.ids)],
    )
    rows = dict(zip(index.names.keys, index.names.vectors.tolist(), strict=True))
    return derive_index(vocabulary, contents, reusing(index.vectors, rows, index.encoder))
