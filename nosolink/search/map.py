"""The last step: map a link's ids into the id space that the user asked for."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from nosolink.data.text import normalize
from nosolink.errors import NosolinkError
from nosolink.indexer import Index
from nosolink.search.results import Candidate, Link, Part

# The built-in vocabulary that is searched for each id space, when no index is given.
BUILTIN_FOR = {
    "MESH": "builtin",
    "OMIM": "builtin",
    **dict.fromkeys(("MONDO", "EFO", "DOID", "ICD10CM", "NCIT", "Orphanet", "UMLS"), "mondo"),
}
# An ancestor misleads if more concepts lie under it than both this many and this share.
_BROADEST, _BROADEST_SHARE = 100, 0.015
# So does a code such as "Liver disease, unspecified", for all but a few diseases under it.
_CATCH_ALL = re.compile(
    r"(disease|disorder|deficiency).*, unspecified$|^unspecified disorder", re.I
)
_FEW = 20


class _Match(NamedTuple):
    """The ids, each with its name, that a concept or else its nearest ancestor has."""

    names: dict[str, str]
    exact: bool


def spelled_prefix(typed: str, prefixes: Iterable[str], owner: str) -> str:
    """The one of the prefixes that a user means, in any case and with or without a colon."""
    spellings = {prefix.casefold(): prefix for prefix in sorted(prefixes)}
    if found := spellings.get(typed.strip().removesuffix(":").casefold()):
        return found
    known = ", ".join(spellings.values()) or "none"
    raise NosolinkError(f"no {typed} ids are in {owner}; the prefixes that work are: {known}")


class Mapper:
    def __init__(self, index: Index, to: str) -> None:
        self._index, self._concepts = index, index.concepts
        self.prefix = spelled_prefix(to, index.concepts.prefixes(to), "this index")
        self._start = f"{self.prefix}:".casefold()
        self._broadest = max(_BROADEST, _BROADEST_SHARE * len(index.ids))
        self._matches: dict[str, _Match | None] = {}

    def map(self, link: Link) -> Link:
        parts, excluded = self._parts(link.parts), self._parts(link.excluded)
        reason = link.reason or (None if parts else "no mapping")
        candidates = self.candidates(link.candidates, link.text, [*link.parts, *link.excluded])
        return replace(link, parts=parts, excluded=excluded, candidates=candidates, reason=reason)

    def candidates(
        self, candidates: Iterable[Candidate], text: str, parts: Iterable[Part] = ()
    ) -> tuple[Candidate, ...]:
        """One that has no mapping keeps its own id, so that users see what was found."""
        words = {part.candidate.id: part.text for part in parts}
        mapped: dict[str, Candidate] = {}
        for candidate in candidates:
            if match := self._match(candidate.id):
                candidate = _mapped(candidate, match, words.get(candidate.id, text))
            mapped.setdefault(candidate.id, candidate)
        return tuple(mapped.values())

    def _parts(self, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        """If a part has no mapping, the others say less than the mention did."""
        matches = [self._match(part.candidate.id) for part in parts]
        mapped: dict[str, Part] = {}
        for part, match in zip(parts, matches, strict=True):
            if match:
                candidate = _mapped(part.candidate, match, part.text)
                relation = part.relation if match.exact and all(matches) else "broader"
                if candidate.id not in mapped:
                    mapped[candidate.id] = replace(part, candidate=candidate, relation=relation)
        return tuple(mapped.values())

    def _match(self, id_: str) -> _Match | None:
        if id_ not in self._matches:
            self._matches[id_] = self._find(self._concepts.positions[id_])
        return self._matches[id_]

    def _find(self, position: int) -> _Match | None:
        if names := self._ids_of(position):
            return _Match(names, exact=True)
        if self.prefix == "MONDO":  # which is so fine that searching it beats any ancestor
            return None
        hierarchy = self._concepts.hierarchy
        for generation in hierarchy.generations_above(position):
            found = [(hierarchy.size(above), above) for above in generation if self._ids_of(above)]
            if found and (size := min(found)[0]) <= self._broadest:
                names = self._ids_of(min(found)[1])
                misleads = size > _FEW and any(map(_CATCH_ALL.search, names.values()))
                return None if misleads else _Match(names, exact=False)
        return None

    def _ids_of(self, position: int) -> dict[str, str]:
        concept = self._concepts[position]
        if concept.id.casefold().startswith(self._start) or self.prefix in concept.used_by:
            return {concept.id: concept.name}
        names = dict(concept.xref_names)
        ids = (id_ for id_ in (*concept.alt_ids, *concept.xrefs, *names) if not _is_range(id_))
        return {i: names.get(i, concept.name) for i in ids if i.casefold().startswith(self._start)}


def _is_range(id_: str) -> bool:
    return id_.upper().startswith("ICD") and "-" in id_.partition(":")[2]


def _mapped(candidate: Candidate, match: _Match, text: str) -> Candidate:
    """Of several ids, the one that the text is, else the one whose name shares most of it."""
    id_ = next(iter(match.names))
    if cited := [i for i in match.names if i.upper() == text.upper()]:
        id_ = cited[0]
    elif len(match.names) > 1:
        words = set(normalize(text).split())
        keys = {id_: set(normalize(name).split()) for id_, name in match.names.items()}
        id_ = max(keys, key=lambda i: len(keys[i] & words) / (len(keys[i] | words) or 1))
    if id_ == candidate.id:
        return candidate
    xrefs = tuple(other for other in (candidate.id, *candidate.xrefs) if other != id_)
    return Candidate(id_, match.names[id_], candidate.matched, candidate.score, xrefs)
