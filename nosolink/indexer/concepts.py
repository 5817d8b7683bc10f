"""An index's concepts, in a table that is quick to open and to add to."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

import numpy as np

from nosolink.arrays import Ints
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.encoder.features import digests
from nosolink.errors import NosolinkError
from nosolink.indexer.hierarchy import Hierarchy

_FIELDS = [field.name for field in fields(Concept)]
_values = attrgetter(*_FIELDS)
_encode = json.JSONEncoder(separators=(",", ":")).encode


def to_line(concept: Concept) -> bytes:
    """A JSON object of the fields that hold anything."""
    return _encode({k: v for k, v in zip(_FIELDS, _values(concept), strict=True) if v}).encode()


def from_line(line: bytes) -> Concept:
    row: dict[str, Any] = json.loads(line)
    id_, xref_names = row.pop("id"), tuple(map(tuple, row.pop("xref_names", ())))
    lists: dict[str, Any] = {field: tuple(values) for field, values in row.items()}
    return Concept(id_, xref_names=xref_names, **lists)


def citing(lines: list[bytes], citations: Ints, ids: Iterable[str]) -> list[Concept]:
    """The concepts of a `ConceptTable` that hold or await any of the ids, and maybe a few more."""
    positions, cited = citations
    found = np.unique(positions[np.isin(cited, _id_digests(ids))])
    return [from_line(lines[position]) for position in found.tolist()]


@dataclass(frozen=True, eq=False)
class ConceptTable:
    """Concepts in order of id, each as a line of JSON that is parsed only when it is needed.

    `details` is what every result shows: the id, name and other ids. `parents` pairs the positions
    of children and their parents. `citations` pairs each position with the digest of each of its
    ids, and of each parent that the table lacks.
    """

    lines: list[bytes]
    details: list[tuple[str, str, tuple[str, ...]]]
    parents: Ints
    citations: Ints
    releases: Mapping[str, str]

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        concepts = vocabulary.concepts
        pairs = _pairs(concepts, vocabulary.positions)
        lines, details = list(map(to_line, concepts)), list(map(_details, concepts))
        return cls(lines, details, *pairs, vocabulary.releases)

    def __getitem__(self, position: int) -> Concept:
        return from_line(self.lines[position])

    @cached_property
    def ids(self) -> list[str]:
        return [id_ for id_, _, _ in self.details]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self.ids)}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        vocabulary = Vocabulary((), self.releases)
        vocabulary.concepts = list(map(from_line, self.lines))  # merged and in order already
        return vocabulary

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.parents, len(self.lines))

    def locate(self, id_: str) -> int:
        """The position of the concept that a user means by an id, which must be there."""
        if (concept := self.vocabulary.find(id_)) is None:
            raise NosolinkError(f"no concept has the id {id_!r}")
        return self.positions[concept.id]

    def prefixes(self, enough: str = "") -> set[str]:
        """The prefixes of its ids and cross-references, or some that include `enough`."""
        found: set[str] = set()
        for concept in map(from_line, self.lines):
            ids = (*concept.ids, *concept.xrefs)
            found.update(concept.used_by, (id_.partition(":")[0] for id_ in ids if ":" in id_))
            if enough in found:
                break
        return found

    def extended(self, changed: Collection[Concept]) -> tuple[Self, Ints]:
        """With these concepts added or replaced, and the new position of each old one."""
        new = [concept.id for concept in changed if concept.id not in self.positions]
        redone = {c.id: c for c in (*citing(self.lines, self.citations, new), *changed)}
        positions = {id_: position for position, id_ in enumerate(sorted([*self.ids, *new]))}
        moved = np.fromiter(map(positions.__getitem__, self.ids), np.int32)
        places = [positions[id_] for id_ in redone]

        sources = np.zeros(len(positions), int)
        sources[moved] = np.arange(len(moved))
        lines = [self.lines[source] for source in sources.tolist()]
        details = [self.details[source] for source in sources.tolist()]
        for place, concept in zip(places, redone.values(), strict=True):
            lines[place], details[place] = to_line(concept), _details(concept)

        old = moved[self.parents], np.stack([moved[self.citations[0]], self.citations[1]])
        parents, citations = (
            np.hstack([pairs[:, ~np.isin(pairs[0], places)], more])
            for pairs, more in zip(old, _pairs(redone.values(), positions), strict=True)
        )
        return type(self)(lines, details, parents, citations, self.releases), moved


def _details(concept: Concept) -> tuple[str, str, tuple[str, ...]]:
    return concept.id, concept.name, tuple(dict.fromkeys(concept.alt_ids + concept.xrefs))


def _pairs(concepts: Collection[Concept], positions: Mapping[str, int]) -> tuple[Ints, Ints]:
    """The table's `parents` and `citations` for some of its concepts."""
    parents, holders, cited = [], [], []
    for concept in concepts:
        position = positions[concept.id]
        ids = [concept.id, *concept.alt_ids, *concept.xrefs, *concept.replaces]
        for id_ in concept.parents:
            if id_ in positions:
                parents.append((position, positions[id_]))
            else:
                ids.append(id_)
        holders += [position] * len(ids)
        cited += ids
    citations = np.array([holders, _id_digests(cited)], np.int32)
    return np.array(parents, np.int32).reshape(-1, 2).T, citations


def _id_digests(ids: Iterable[str]) -> Ints:
    """The same in any case, and with or without a prefix, as people type ids."""
    codes = (id_.strip().rpartition(":")[2].upper() for id_ in ids)
    return digests(code.encode(errors="replace") for code in codes).astype(np.int32)
