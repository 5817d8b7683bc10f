"""What the two OBO formats share: ids, mappings, imports, obsolete terms and a named release."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.source import Source

log = logging.getLogger(__name__)

_RELEASE = re.compile(r"\d{4}-\d\d-\d\d|(?:(?<=/)v?|(?<=/version))\d+(?:\.\d+)+(?=/)")
_OBO_STYLE = [
    re.compile(r"(?:https?://purl\.obolibrary\.org/obo/|obo:)([A-Za-z][A-Za-z0-9]*)_([^/#]+)"),
    re.compile(r"(?:https?://.*[/#]|efo:)([A-Z][A-Za-z0-9]*)_([A-Z]*\d[^/#]*)"),
]
# How Mondo, Orphanet and SKOS say what a cross-reference is. An obsolete id is no answer either.
_EXACT = re.compile(r"equivalentTo\b|exactMatch\b", re.IGNORECASE)
_LOOSE = re.compile(
    r"(?:relatedTo|(?:Narrower|Broader)ThanSource|(?:sub|super)ClassOf|SiblingOf|otherHierarchy"
    r"|includedEntryInOMIM|equivalentObsolete|(?:close|related|broad|narrow)Match)\b"
    r"|/(?:ntbt|btnt)\b",
    re.IGNORECASE,
)


class Term(NamedTuple):
    """A live term. `remarks` pairs a cross-reference, or its address, with what is said of it."""

    concept: Concept
    remarks: Sequence[tuple[str, str]]


def curie(id_: str) -> str:
    """The short form of an id. An address that is not in the OBO style stays whole.

    >>> curie("http://purl.obolibrary.org/obo/MONDO_0004992"), curie("MIM:277900")
    ('MONDO:0004992', 'OMIM:277900')
    >>> curie("efo:EFO_0000408"), curie("http://example.org/heart_attack")
    ('EFO:0000408', 'http://example.org/heart_attack')
    """
    for style in _OBO_STYLE if "_" in id_ else ():
        if found := style.fullmatch(id_):
            return f"{found[1]}:{found[2]}"
    return f"O{id_}" if id_.startswith("MIM:") else id_


def published(
    source: Source,
    name: str,
    version: str,
    terms: Sequence[Term],
    successors: Mapping[str, Sequence[str]],
) -> Vocabulary:
    """The vocabulary of a file that calls its ontology `name`."""
    live = _without_imports(source, name, _exactly_mapped(terms))
    return ontology(live, successors, _releases(source, name, version))


def ontology(
    live: Sequence[Concept], successors: Mapping[str, Sequence[str]], releases: Mapping[str, str]
) -> Vocabulary:
    """The live terms, each with the obsolete ids that lead to it, however many steps away.

    A term that was split has several successors, and so leads to none.
    """
    replaced = defaultdict(list)
    for old in successors:
        id_, seen = old, set()
        while id_ not in seen and len(successors.get(id_, ())) == 1:
            seen.add(id_)
            id_ = successors[id_][0]
        replaced[id_].append(old)
    terms = (replace(c, replaces=tuple(replaced[c.id])) if c.id in replaced else c for c in live)
    return Vocabulary(terms, releases)


def _exactly_mapped(terms: Sequence[Term]) -> list[Concept]:
    """Without the cross-references that are called inexact, or exact only for another term."""
    exact = [_called(term, _EXACT) for term in terms]
    claimed, concepts = set[str]().union(*exact), []
    for term, own in zip(terms, exact, strict=True):
        concept, loose = term.concept, _called(term, _LOOSE)
        xrefs = tuple(x for x in concept.xrefs if x in own or not (x in loose or x in claimed))
        concepts.append(concept if xrefs == concept.xrefs else replace(concept, xrefs=xrefs))
    return concepts


def _called(term: Term, relation: re.Pattern[str]) -> set[str]:
    """The cross-references that have this relation. Of an address, only the end can be compared."""
    named = {curie(what) for what, remark in term.remarks if relation.search(remark)}
    ends = {what.rpartition("/")[2] for what in named if "://" in what}
    return {x for x in term.concept.xrefs if x in named or x.partition(":")[2] in ends}


def _without_imports(source: Source, name: str, live: list[Concept]) -> list[Concept]:
    """The terms whose prefix is in the ontology's name, and all below them.

    So Mondo loses the genes that it refers to, and EFO keeps the diseases that it took from Mondo.
    """
    words = set(re.findall(r"[^\W_]+", name.lower().rpartition("/")[2].partition(".")[0]))
    waiting = [concept.id for concept in live if _prefix(concept.id).lower() in words]
    if len(waiting) in (0, len(live)):
        return live
    children, kept = defaultdict(list), set()
    for concept in live:
        for parent in concept.parents:
            children[parent].append(concept.id)
    while waiting:
        kept.add(id_ := waiting.pop())
        waiting += children.pop(id_, ())
    imported = {concept.id for concept in live} - kept
    _report(source, imported)
    return [
        replace(concept, parents=tuple(id_ for id_ in concept.parents if id_ not in imported))
        for concept in live
        if concept.id in kept
    ]


def _report(source: Source, imported: Iterable[str]) -> None:
    if counts := Counter(map(_prefix, sorted(imported))):
        some = ", ".join(prefix for prefix, _ in counts.most_common(5))
        log.info(f"{source}: left out imported terms ({counts.total():,}), as of {some}")


def _prefix(id_: str) -> str:
    return id_.rpartition("/")[0] if "://" in id_ else id_.partition(":")[0]


def _releases(source: Source, name: str, version: str) -> dict[str, str]:
    """An ontology's short name and its date or number, out of the addresses that state them.

    An address may give the number as `/2.6/`, `/v2.6/` or `/version2.6/`.
    """
    found = _RELEASE.search(version)
    short = PurePath(name or source.name).name.partition(".")[0]
    return {short: found[0] if found else version} if version else {}
