"""The part of an index that lies in a branch of the hierarchy or under an id prefix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nosolink.collector import collector_paused
from nosolink.data.concepts import Vocabulary
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.index import Index
from nosolink.indexer.names import Names
from nosolink.indexer.profile import Profile
from nosolink.indexer.scan import as_array, store_vectors


@collector_paused()
def restrict_index(index: Index, branches: Sequence[str], prefixes: Sequence[str]) -> Index:
    """Keep the concepts in any of the branches whose primary id has any of the prefixes.

    The result is an index like any other, so nothing outside it can answer. Nothing is encoded.
    """
    concepts = index.vocabulary.branches(branches) if branches else index.vocabulary.concepts
    starts = tuple(prefix.strip().casefold() for prefix in prefixes) or ""
    vocabulary = Vocabulary(c for c in concepts if c.id.casefold().startswith(starts))
    positions = {concept.id: position for position, concept in enumerate(vocabulary)}
    moved = np.array([positions.get(id_, -1) for id_ in index.ids])

    old = index.names
    inside = moved[old.concepts] >= 0
    # An answer of several concepts is no answer once one of them is gone.
    broken = {old.keys[row] for row in np.flatnonzero(old.joint & ~inside).tolist()}
    kept = replace(old, concepts=moved[old.concepts]).take(np.flatnonzero(inside))
    rows = [name for name in kept if not (name.joint and name.key in broken)]
    if not rows:
        where = " in that branch" if branches else ""
        wanted = f"an id that starts with {' or '.join(prefixes)}" if prefixes else "a name"
        raise NosolinkError(f"no concept{where} has {wanted}")
    names = Names.of(rows, index.encoder.canonical)
    vectors = dict(zip(kept.keys, kept.vectors.tolist(), strict=True))
    return replace(
        index,
        concepts=ConceptTable.of(vocabulary),
        names=names,
        profile=Profile.of(vocabulary, names),
        store=store_vectors(as_array(index.store)[[vectors[key] for key in names.vector_keys()]]),
        stamp=None,
    )
