"""Adding to an index in memory. Only the new names are normalized and encoded."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from nosolink.data.concepts import Concept
from nosolink.indexer.additions import Additions, resolve_additions
from nosolink.indexer.build import Encode
from nosolink.indexer.concepts import citing
from nosolink.indexer.corrections import Corrections
from nosolink.indexer.index import Index
from nosolink.indexer.rows import correction_rows, vocabulary_rows


def extend_index(
    index: Index, concepts: Iterable[Concept] = (), corrections: Corrections = ()
) -> Index:
    """A new index with these additions, or the same one if it has them all."""
    holding = partial(citing, index.concepts.lines, index.concepts.citations)
    additions, _ = resolve_additions(concepts, corrections, holding, index.corrections)
    if not additions:
        return index
    origin = replace(index.origin, additions=(*index.origin.additions, "memory"))
    return replace(with_additions(index, additions, index.encoder.encode_keys), origin=origin)


def with_additions(index: Index, additions: Additions, encode: Encode) -> Index:
    table, names, changed = index.concepts, index.names, list(additions.concepts.values())
    if changed:
        table, moved = table.extended(changed)
        names = replace(names, concepts=moved[names.concepts])
    # The names that a changed concept had before merge into the rows that they have.
    rows = vocabulary_rows(changed, table.positions)
    rows += correction_rows(additions.corrections, table.positions)
    names, words = names.extended(rows, index.encoder.canonical, index.words)
    keys = names.vector_keys(len(index.vectors))
    return replace(
        index,
        concepts=table,
        corrections=index.corrections + additions.corrections,
        names=names,
        words=words,
        vectors=index.vectors.extended(encode(keys)) if keys else index.vectors,
        stamp=None,
    )
