"""Adding to an index. Only the new names are normalized and encoded."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from nosolink.beside import Beside
from nosolink.data.concepts import Concept, Correction, Vocabulary, prefixed
from nosolink.data.files import StrPath
from nosolink.data.text import normalize
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.index import Index
from nosolink.indexer.profile import Profile
from nosolink.indexer.rows import Name, Source
from nosolink.indexer.store import load_index, read_manifest, write_generation, writing
from nosolink.indexer.vectors import appended

Corrections = Mapping[str, str | Iterable[str]] | Iterable[Correction]


def add_to_index(
    folder: StrPath,
    concepts: Iterable[Concept] = (),
    corrections: Corrections = (),
    *,
    source: str = "memory",
) -> tuple[Index, Index]:
    """`extend_index` for a folder, whole or not at all. Returns the index before and after.

    Writers take turns, and each starts from what the last one left.
    """
    read_manifest(folder)  # so that no lock is left in a folder that is no index
    with writing(folder):
        before = load_index(folder)
        after = extend_index(before, concepts, corrections, source=source)
        if after is not before:
            write_generation(after, Path(folder), encoder=before.encoder.folder)
    return before, after


def extend_index(
    index: Index,
    concepts: Iterable[Concept] = (),
    corrections: Corrections = (),
    *,
    source: str = "memory",
) -> Index:
    """A new index with these additions, or the same one if it has them all.

    A concept whose id is known gives its names to the known one. `corrections` maps a mention to
    the id or ids that it means, whatever any name or earlier correction says.
    """
    old = index.vocabulary
    added = [_as_held(concept, old) for concept in Vocabulary(concepts)]
    vocabulary = old.extended(added) if added else old
    positions = vocabulary.positions

    rows = []
    for id_ in dict.fromkeys(concept.id for concept in added):
        known = len(held.names) if (held := old.get(id_)) and held.id == id_ else 0
        for rank, text in enumerate(vocabulary.concepts[positions[id_]].names[known:], known):
            kind = Source.SYNONYM if rank else Source.PREFERRED
            rows.append(Name(normalize(text), text, positions[id_], kind))
    for key, (text, ids) in dict(_resolved(corrections, vocabulary)).items():
        rows += [Name(key, text, positions[id_], Source.CORRECTION, 0, len(ids) > 1) for id_ in ids]

    moved = np.fromiter(map(positions.__getitem__, index.ids), np.int32)
    names = replace(index.names, concepts=moved[index.names.concepts])
    names = names.extended(rows, index.encoder.canonical)
    same_concepts = vocabulary.concepts == old.concepts
    if same_concepts and names.corrections() == index.names.corrections():
        return index
    keys = names.vector_keys(index.store.ntotal)
    store = Beside(appended, index.store, index.encoder.encode_keys(keys)) if keys else None
    return replace(
        index,
        concepts=index.concepts if same_concepts else ConceptTable.of(vocabulary),
        names=names,
        profile=Profile.of(vocabulary, names),
        store=store.result() if store else index.store,
        origin=replace(index.origin, additions=(*index.origin.additions, source)),
        stamp=None,
    )


def _as_held(concept: Concept, vocabulary: Vocabulary) -> Concept:
    """The concept under the primary id that the vocabulary has for it, if any."""
    held = _holder(concept.id, vocabulary)
    if held and concept.id not in (*held.ids, *held.xrefs):
        if concept.id.isdigit():
            omim = f"OMIM:{concept.id} ({held.name})"
            raise NosolinkError(f"{concept.id} could be a new id or {omim}; give it a prefix")
        if ":" not in prefixed(concept.id.upper()):  # in bare codes, such as Read's, case counts
            held = None
    parents = tuple(p.id if (p := vocabulary.get(id_)) else id_ for id_ in concept.parents)
    return replace(concept, id=held.id if held else concept.id, parents=parents)


def _holder(id_: str, vocabulary: Vocabulary) -> Concept | None:
    holders = vocabulary.holders(id_)
    if len(holders) > 1:
        some = ", ".join(concept.id for concept in holders[:5])
        raise NosolinkError(f"{id_} belongs to {len(holders)} concepts ({some}); choose one")
    return holders[0] if holders else None


def _resolved(
    corrections: Corrections, vocabulary: Vocabulary
) -> Iterator[tuple[str, tuple[str, list[str]]]]:
    """Each correction's key, with its text and the primary ids that it means."""
    if isinstance(corrections, Mapping):
        corrections = [
            Correction(mention, (ids,) if isinstance(ids, str) else tuple(ids))
            for mention, ids in corrections.items()
        ]
    for correction in corrections:
        try:
            if not (key := normalize(correction.mention)):
                raise NosolinkError("the mention has no letter or digit")
            if not correction.ids:
                raise NosolinkError("no id")
            ids = [_primary_id(id_, vocabulary) for id_ in correction.ids]
        except NosolinkError as error:
            place = correction.place or f"the correction of {correction.mention!r}"
            raise NosolinkError(f"{place}: {error}") from error
        yield key, (correction.mention.strip(), list(dict.fromkeys(ids)))


def _primary_id(id_: str, vocabulary: Vocabulary) -> str:
    if (concept := _holder(id_, vocabulary)) is None:
        raise NosolinkError(f"no concept has the id {id_!r}; add it first, with a name")
    return concept.id
