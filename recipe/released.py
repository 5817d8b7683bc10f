"""Keeping the ids that earlier releases answered with."""

import lzma
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from nosolink.data.concepts import Concept, Vocabulary
from recipe.names import gist, holders

# A row a concept: id, name, alternate ids, parents, Mondo term. MeSH rows hold only their ids.
RELEASED = Path(__file__).with_name("released.tsv.xz")


def released_concepts() -> list[Concept]:
    concepts = []
    for line in lzma.decompress(RELEASED.read_bytes()).decode().splitlines():
        id_, name, *lists = line.split("\t")
        alt_ids, parents, xrefs = (tuple(ids.split()) for ids in lists)
        concepts.append(Concept(id_, (name,), alt_ids, parents, xrefs))
    return concepts


def with_released_ids(
    vocabulary: Vocabulary, released: Iterable[Concept], folded: Mapping[str, str]
) -> Vocabulary:
    """Each released id that the vocabulary lacks goes among its successor's `replaces`.

    That is the concept that it is `folded` into, else the one with its name, else the twin of its
    Mondo term, else the successor of its parent.
    """
    before = {concept.id: concept for concept in released}
    named = holders(replace(c, names=c.names + c.narrower) for c in vocabulary)

    def successors(old: Concept) -> Iterator[Concept | None]:
        yield vocabulary.get(old.id)
        yield vocabulary.get(folded.get(old.id, ""))
        yield from map(vocabulary.get, named.get(gist(old.name), ()))
        yield from map(vocabulary.find, old.xrefs)
        for parent in old.parents:
            yield from successors(before[parent]) if parent in before else [vocabulary.get(parent)]

    additions = []
    for old in before.values():
        for id_ in old.ids:
            options = (vocabulary.get(folded.get(id_, "")), *successors(old))
            if not vocabulary.get(id_) and (new := next(filter(None, options), None)):
                additions.append(Concept(new.id, new.names, replaces=(id_,)))
    return vocabulary.extended(additions)
