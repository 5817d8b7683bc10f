"""Choosing the reader for a vocabulary file."""

import re
from collections.abc import Callable, Iterable
from typing import NoReturn

from nosolink.data.concept_tables import read_concept_table
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.medic import read_medic_2012
from nosolink.data.obo import read_obo
from nosolink.data.obo_graph import read_obo_graph
from nosolink.data.source import Source, StrPath
from nosolink.data.tables import SUFFIXES, TableOptions
from nosolink.errors import NosolinkError
from nosolink.resources import VOCABULARIES

Reader = Callable[[Source], Iterable[Concept]]


def _refuse_owl(source: Source) -> NoReturn:
    raise NosolinkError(
        f"{source}: OWL and other RDF or XML are not read; download the ontology as OBO (.obo) "
        "or OBO Graph JSON (.json), or make one with `robot convert`"
    )


# Each text format by how its first line starts, comments aside. Anything else is a table.
READERS: dict[str, Reader] = {
    r"(?i)format-version:|\[term\]|\[typedef\]": read_obo,
    r'\{$|\{.*?"graphs"\s*:': read_obo_graph,
    r"[^\t,;\"]*?\|\|": read_medic_2012,
    r"<\?xml|<rdf:RDF|<Ontology|@prefix|@base|Prefix[(:]|Ontology[(:]": _refuse_owl,
}
_BY_SUFFIX: dict[str, Reader] = {".obo": read_obo, ".json": read_obo_graph}
_BY_SUFFIX |= dict.fromkeys((".owl", ".owx", ".ofn", ".omn", ".rdf", ".ttl", ".nt"), _refuse_owl)


def read_vocabulary(path: StrPath, options: TableOptions | None = None) -> Vocabulary:
    """Read a vocabulary file of any known format, or a built-in one: "builtin" or "mondo"."""
    if isinstance(path, str) and path in VOCABULARIES:
        return Vocabulary.builtin(path)
    options = options or TableOptions()
    with Source(path, options.encoding) as source:
        reader = text_reader(source, options)
        concepts = reader(source) if reader else read_concept_table(source, options)
        vocabulary = concepts if isinstance(concepts, Vocabulary) else Vocabulary(concepts)
    if not vocabulary:
        raise NosolinkError(f"{path}: holds no concepts")
    return vocabulary


def text_reader(source: Source, options: TableOptions | None = None) -> Reader | None:
    """The reader of a file that is not a table, and so takes none of a table's options."""
    if (reader := _text_reader(source)) and options:
        options.check("this", source)
    return reader


def _text_reader(source: Source) -> Reader | None:
    source.keep()
    if reader := _BY_SUFFIX.get(source.suffix):
        return reader
    if source.suffix in SUFFIXES:
        return None
    lines = [line.strip() for line in source.read(2**18).splitlines()]
    first = next((line for line in lines if line and line[0] not in "#!"), "")
    return next((reader for start, reader in READERS.items() if re.match(start, first)), None)
