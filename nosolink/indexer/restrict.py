"""The part of an index that lies in a branch of the hierarchy or under an id prefix."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.index import Index
from nosolink.indexer.names import Names
from nosolink.indexer.profile import Profile
from nosolink.indexer.vectors import as_array, store_vectors


def restrict_index(index: Index, branches: Sequence[str], prefixes: Sequence[str]) -> Index:
    """Keep the concepts in any of the branches whose primary id has any of the prefixes."""
    concepts = index.vocabulary.branches(branches) if branches else index.vocabulary.concepts
    starts = tuple(prefix.strip().casefold() for prefix in prefixes) or ""
    if part := index_part(index, (c for c in concepts if c.id.casefold().startswith(starts))):
        return part
    where = " in that branch" if branches else ""
    wanted = f"an id that starts with {' or '.join(prefixes)}" if prefixes else "a name"
    raise NosolinkError(f"no concept{where} has {wanted}")


def index_part(index: Index, concepts: Iterable[Concept]) -> Index | None:
    """These of an index's concepts, or None if they have no name. Nothing is encoded.

    The result is an index like any other, so nothing outside it can answer.
    """
    vocabulary = Vocabulary(concepts)
    moved = np.array([vocabulary.positions.get(id_, -1) for id_ in index.ids], np.int32)

    old = index.names
    inside = moved[old.concepts] >= 0
    # An answer of several concepts is no answer once one of them is gone.
    joint = np.flatnonzero(old.joint).tolist()
    broken = {old.keys[row] for row in joint if not inside[row]}
    inside[old.joint] &= np.array([old.keys[row] not in broken for row in joint], bool)
    kept = replace(old, concepts=moved[old.concepts]).take(np.flatnonzero(inside))
    if not kept.keys:
        return None
    names = Names.arranged(kept, index.encoder.canonical)
    vectors = dict(zip(kept.keys, kept.vectors.tolist(), strict=True))
    rows = [vectors[key] for key in names.vector_keys()]
    return replace(
        index,
        concepts=ConceptTable.of(vocabulary),
        names=names,
        profile=Profile.of(vocabulary, names),
        store=store_vectors(rows, as_array(index.store).__getitem__),
        stamp=None,
    )
