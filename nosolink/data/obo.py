"""Ontologies in the OBO flat file format, versions 1.0 to 1.4."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.ontology import ontology, releases
from nosolink.data.source import Source
from nosolink.errors import NosolinkError

# A value ends at a `! comment` or at `{key="modifiers"}`, and a cross-reference at its "label".
_VALUE = re.compile(r"(?:\\.|(?!\{\s?[^\s={}]{1,200}+=)[^\\!])*+")
_SYNONYM = re.compile(r'"((?:\\.|[^\\"])*+)"\s*+(\w*)')
_ESCAPE = re.compile(r"\\(.)")
_TAGS = {"id", "name", "alt_id", "is_a", "is_obsolete", "replaced_by", "xref", "xref_analog"}

Term = defaultdict[str, list[str]]


def read_obo(source: Source) -> Vocabulary:
    """The terms that have a name and are not obsolete, and the release.

    Only exact synonyms become names: a broad, narrow or related one means something else.
    """
    source.keep()
    live, successors = [], {}
    for number, term in _terms(source):
        if len(term["id"]) != 1:
            raise NosolinkError(f"{source}, line {number}: a term needs exactly one id")
        id_ = term["id"][0]
        if "true" in map(str.lower, term["is_obsolete"]):
            successors[id_] = term["replaced_by"]
        elif term["name"]:
            names = (*term["name"], *term["synonym"])
            xrefs = tuple(map(_xref, term["xref"] + term["xref_analog"]))
            live.append(Concept(id_, names, tuple(term["alt_id"]), tuple(term["is_a"]), xrefs))
    header = _header(source)
    name = header.get("ontology", "")
    return ontology(live, successors, releases(source, name, header.get("data-version", "")))


def _header(source: Source) -> dict[str, str]:
    lines = takewhile(lambda line: not line.startswith("["), map(str.strip, source.lines()))
    return {tag: value.strip() for tag, _, value in (line.partition(":") for line in lines)}


def _terms(source: Source) -> Iterator[tuple[int, Term]]:
    """Each [Term] stanza's first line, and its values by tag."""
    start, term = 0, Term(list)
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line.startswith("["):
            if start:
                yield start, term
            start, term = number if line.lower().startswith("[term]") else 0, Term(list)
        elif start and line and not line.startswith("!"):
            tag, colon, rest = line.partition(":")
            if not colon:
                raise NosolinkError(f"{source}, line {number}: expected tag: value")
            tag, rest = tag.rstrip().lower(), rest.lstrip()
            if tag in ("synonym", "exact_synonym"):
                if not (synonym := _SYNONYM.match(rest)):
                    raise NosolinkError(f"{source}, line {number}: a synonym must be in quotes")
                if tag == "exact_synonym" or synonym[2].upper() == "EXACT":
                    term["synonym"].append(_unescaped(synonym[1]))
            elif tag in _TAGS and (value := _VALUE.match(rest)) and value[0].strip():
                term[tag].append(_unescaped(value[0]))
    if start:
        yield start, term


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text).strip()


def _xref(value: str) -> str:
    id_ = value.partition(' "')[0]
    return f"O{id_}" if id_.startswith("MIM:") else id_
