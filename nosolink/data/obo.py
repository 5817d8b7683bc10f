"""Ontologies in the OBO flat file format, versions 1.0 to 1.4."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.ontology import Term, curie, published
from nosolink.data.source import Source
from nosolink.errors import NosolinkError

# A value ends at a `! comment` or at `{key="modifiers"}`, and a cross-reference at its "label".
_VALUE = re.compile(r"(?:\\.|(?!\{\s?[^\s={}]{1,200}+=)[^\\!])*+")
_SYNONYM = re.compile(r'"((?:\\.|[^\\"])*+)"\s*+(\w*)')
_ESCAPE = re.compile(r"\\(.)")
_MAPPING = re.compile(r'(\S*Match)\s+"?([^\s"]+)')

Stanza = defaultdict[str, list[str]]


def read_obo(source: Source) -> Vocabulary:
    """The ontology's own terms that have a name and are not obsolete, and the release.

    Only exact synonyms become names: a broad, narrow or related one means something else.
    """
    source.keep()
    header = _header(source)
    declared = (value.split() for tag, value in header if tag == "idspace")
    short = partial(_short, spaces={words[0]: words[1] for words in declared if words[1:]})
    live, successors = [], {}
    for number, stanza in _stanzas(source):
        if len(ids := _values(stanza["id"])) != 1:
            raise NosolinkError(f"{source}, line {number}: a term needs exactly one id")
        if "true" in map(str.lower, _values(stanza["is_obsolete"])):
            successors[short(ids[0])] = list(map(short, _values(stanza["replaced_by"])))
        elif names := _values(stanza["name"]):
            live.append(_term(short(ids[0]), (*names, *stanza["synonym"]), stanza, short))
    tags = dict(header)
    name, version = tags.get("ontology", ""), tags.get("data-version", "")
    return published(source, name, version, live, successors)


def _term(id_: str, names: tuple[str, ...], stanza: Stanza, short: Callable[[str], str]) -> Term:
    xrefs = [
        (short(value.partition(' "')[0]), line.partition("{")[2])
        for line in stanza["xref"] + stanza["xref_analog"]
        for value in _values([line])
    ]
    mappings = filter(None, map(_MAPPING.match, stanza["property_value"]))
    # A parent with a `gci_` qualifier is one only in some species or other circumstance.
    parents = _values(line for line in stanza["is_a"] if "gci_relation=" not in line)
    alt_ids = tuple(map(short, _values(stanza["alt_id"])))
    concept = Concept(id_, names, alt_ids, tuple(map(short, parents)), tuple(x for x, _ in xrefs))
    return Term(concept, xrefs + [(short(found[2]), found[1]) for found in mappings])


def _short(id_: str, spaces: dict[str, str]) -> str:
    """An id in its usual form. `spaces` gives the address that each declared prefix stands for."""
    prefix, _, local = id_.partition(":")
    if spaces.get(prefix, "").endswith(("/", "#")):
        whole = spaces[prefix] + local
        return curie(id_ if curie(whole) == whole else whole)
    if "://" in id_ and curie(id_) == id_:
        for prefix, base in sorted(spaces.items(), key=lambda space: -len(space[1])):
            if id_.startswith(base):
                return curie(f"{prefix}:{id_.removeprefix(base)}")
    return curie(id_)


def _header(source: Source) -> list[tuple[str, str]]:
    lines = takewhile(lambda line: not line.startswith("["), map(str.strip, source.lines()))
    return [(tag, value.strip()) for tag, _, value in (line.partition(":") for line in lines)]


def _stanzas(source: Source) -> Iterator[tuple[int, Stanza]]:
    """Each [Term] stanza's first line, and by tag its exact synonyms and the rest of its lines."""
    start, stanza = 0, Stanza(list)
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line.startswith("["):
            if start:
                yield start, stanza
            start, stanza = number if line.lower().startswith("[term]") else 0, Stanza(list)
        elif start and line and not line.startswith("!"):
            tag, colon, rest = line.partition(":")
            if not colon:
                raise NosolinkError(f"{source}, line {number}: expected tag: value")
            tag, rest = tag.rstrip().lower(), rest.lstrip()
            if tag not in ("synonym", "exact_synonym"):
                stanza[tag].append(rest)
            elif not (synonym := _SYNONYM.match(rest)):
                raise NosolinkError(f"{source}, line {number}: a synonym must be in quotes")
            elif tag == "exact_synonym" or synonym[2].upper() == "EXACT":
                stanza["synonym"].append(_unescaped(synonym[1]))
    if start:
        yield start, stanza


def _values(lines: Iterable[str]) -> list[str]:
    found = map(_VALUE.match, lines)
    return [_unescaped(value[0]) for value in found if value and value[0].strip()]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text).strip()
