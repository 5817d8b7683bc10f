"""Concepts, their ids, and the vocabulary that holds them."""

import json
import lzma
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self

from nosolink.errors import NosolinkError
from nosolink.resources import VOCABULARIES

type Match = Literal["exact", "close", "broad"]

_BARE_MESH = re.compile(r"[CD]\d{6}(\d{3})?")
_BARE_OMIM = re.compile(r"\d{6}")


def prefixed(id_: str) -> str:
    """Give a bare MeSH or OMIM id its prefix, and leave any other id as it is.

    >>> prefixed(" D006527"), prefixed("277900"), prefixed("DOID:893")
    ('MESH:D006527', 'OMIM:277900', 'DOID:893')
    """
    id_ = id_.strip()
    if _BARE_MESH.fullmatch(id_):
        return f"MESH:{id_}"
    if _BARE_OMIM.fullmatch(id_):
        return f"OMIM:{id_}"
    return f"OMIM:{id_[4:]}" if id_.startswith("MIM:") else id_


@dataclass(frozen=True, slots=True)
class Concept:
    """One disease. Its first name is the preferred one.

    An alternate id means this very concept; a cross-reference points into another vocabulary.
    `narrower` holds names of more specific diseases, for which this concept is the nearest answer.
    `replaces` holds obsolete ids that now mean this concept; they are read and never written.
    `xref_names` pairs cross-references with their own names, and may add an id that the concept
    only defaults to, as hypertension does to ICD's I10. `used_by` lists the id spaces,
    such as EFO, that use this concept's id as one of theirs.
    """

    id: str
    names: tuple[str, ...]
    alt_ids: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    xrefs: tuple[str, ...] = ()
    narrower: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()
    xref_names: tuple[tuple[str, str], ...] = ()
    used_by: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.alt_ids)


class Correction(NamedTuple):
    """The concepts that a mention means from now on, which may be none.

    `place` says where it was read. `match` is "broad" if the ids say less than the mention.
    A `loose` one is from index format 1, where it stands as a name for all that normalizes alike.
    """

    mention: str
    ids: tuple[str, ...]
    place: str = ""
    match: Match = "exact"
    loose: bool = False


class Vocabulary:
    """Concepts in order of id, so that nothing depends on the order of a file's rows.

    Concepts that repeat a primary id are merged. `releases` gives each source's release.
    """

    def __init__(self, concepts: Iterable[Concept], releases: Mapping[str, str] = {}) -> None:
        self.releases = dict(releases)
        groups: dict[str, list[Concept]] = {}
        for concept in concepts:
            if not isinstance(concept.id, str) or not concept.id.strip():
                raise NosolinkError(f"a concept's id must be a string, not {concept.id!r}")
            groups.setdefault(concept.id.strip(), []).append(concept)
        self.concepts = [_merge(id_, groups[id_]) for id_ in sorted(groups)]

    def extended(self, concepts: list[Concept]) -> Vocabulary:
        """With more concepts, or more of the names and ids of those that it has."""
        ids = {concept.id for concept in concepts}
        vocabulary = Vocabulary([c for c in self if c.id in ids] + concepts, self.releases)
        others = [c for c in self if c.id not in ids]
        vocabulary.concepts = sorted(others + vocabulary.concepts, key=attrgetter("id"))
        return vocabulary

    def __len__(self) -> int:
        return len(self.concepts)

    def __iter__(self) -> Iterator[Concept]:
        return iter(self.concepts)

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each concept's place in the order, by primary id."""
        return {concept.id: position for position, concept in enumerate(self.concepts)}

    @cached_property
    def _by_id(self) -> dict[str, Concept]:
        by_id = {id_: c for c in reversed(self.concepts) for id_ in c.replaces}
        by_id.update((id_, c) for c in reversed(self.concepts) for id_ in c.alt_ids)
        by_id.update((c.id, c) for c in self.concepts)
        return by_id

    def get(self, id_: str) -> Concept | None:
        """The concept that a corpus means by an id: a primary one, else an alternate or old one.

        Either side may leave out the prefix of a MeSH or OMIM id.
        """
        if found := self._by_id.get(id_) or self._by_id.get(prefixed(id_)):
            return found
        bare = id_.partition(":")[2]
        return self._by_id.get(bare) if prefixed(bare) == id_ else None

    def holders(self, id_: str) -> list[Concept]:
        """The concepts that an id may mean, as a person types it: in any case, MeSH or OMIM bare.

        A primary id hides alternate ids, those hide cross-references, and those replaced ids.
        """
        id_ = id_.strip()
        if (exact := self._by_id.get(id_)) and exact.id == id_:
            return [exact]
        forms = (id_.upper(), prefixed(id_.upper()))
        return next((list(tier[f]) for f in forms for tier in self._tiers if f in tier), [])

    def find(self, id_: str) -> Concept | None:
        """The concept with this id, or the only one with this cross-reference."""
        holders = self.holders(id_)
        if len(holders) > 1:  # MEDIC gives some alternate ids to several concepts
            return self.get(id_.upper()) or self.get(id_)
        return holders[0] if holders else None

    @cached_property
    def _tiers(self) -> list[dict[str, list[Concept]]]:
        tiers: list[dict[str, list[Concept]]] = [{}, {}, {}, {}]
        for concept in self.concepts:
            tiers[0].setdefault(concept.id.upper(), []).append(concept)
            if any(others := (concept.alt_ids, concept.xrefs, concept.replaces)):
                for tier, ids in zip(tiers[1:], others, strict=True):
                    for id_ in set(map(str.upper, ids)):
                        tier.setdefault(id_, []).append(concept)
        return tiers

    def branches(self, roots: Iterable[str]) -> list[Concept]:
        """The concepts with these ids and all below them. A root need only be named as a parent."""
        children: dict[str, list[Concept]] = {}
        for concept in self.concepts:
            for id_ in concept.parents:
                parent = self.get(id_)
                children.setdefault(parent.id if parent else id_, []).append(concept)
        waiting = []
        for root in roots:
            if not (top := self.holders(root) or children.get(root.strip())):
                raise NosolinkError(f"no concept has the id {root!r}, so it names no branch")
            waiting += top
        found: dict[str, Concept] = {}
        while waiting:
            concept = waiting.pop()
            found[concept.id] = concept
            waiting += children.pop(concept.id, ())
        return list(found.values())

    def to_json(self) -> bytes:
        """A list a concept, in the order of `Concept`'s fields, whichever file it came from.

        The releases, if there are any, follow as one object.
        """
        rows = [*map(_row, self.concepts), *filter(None, [self.releases])]
        return json.dumps(rows, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, packed: bytes) -> Self:
        rows = json.loads(packed)
        vocabulary = cls((), rows.pop() if rows and isinstance(rows[-1], dict) else {})
        vocabulary.concepts = list(map(_concept, rows))  # merged and in order already
        return vocabulary

    @classmethod
    def builtin(cls, name: str = "builtin") -> Self:
        """A vocabulary that ships in the package: the default one, or "mondo"."""
        if name not in VOCABULARIES:
            known = ", ".join(VOCABULARIES)
            raise NosolinkError(f"no built-in vocabulary is named {name!r}; known: {known}")
        return cls.from_json(lzma.decompress(VOCABULARIES[name].read_bytes()))


def _row(c: Concept) -> tuple[object, ...]:
    """Most vocabularies have none of the later fields, and their rows end early."""
    later = (c.narrower, c.replaces, c.xref_names, c.used_by)
    return (c.id, c.names, c.alt_ids, c.parents, c.xrefs, *(later if any(later) else ()))


def _concept(row: list[Any]) -> Concept:
    if len(row) > 7:
        row[7] = map(tuple, row[7])  # the pairs of xref_names
    return Concept(row[0], *map(tuple, row[1:]))


def _merge(id_: str, group: list[Concept]) -> Concept:
    def union(field: str) -> tuple[str, ...]:
        values: list[str] = []
        for concept in group:
            if isinstance(given := getattr(concept, field), str):
                raise NosolinkError(f"concept {id_}: {field} must be a list, not one string")
            values += given
        try:
            return tuple(dict.fromkeys(filter(None, map(str.strip, values)))) if values else ()
        except TypeError as error:
            raise NosolinkError(f"concept {id_}: {field} must all be strings") from error

    if not (names := union("names")):
        raise NosolinkError(f"concept {id_} has no name")
    xref_names = tuple({xref: name for c in group for xref, name in c.xref_names}.items())
    alt_ids, parents, xrefs, narrower, replaces, used_by = map(
        union, ("alt_ids", "parents", "xrefs", "narrower", "replaces", "used_by")
    )
    return Concept(id_, names, alt_ids, parents, xrefs, narrower, replaces, xref_names, used_by)
