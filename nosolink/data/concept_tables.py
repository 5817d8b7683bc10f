"""Concepts from a table: a user's own, or MEDIC as CTD ships it in TSV and CSV."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nosolink.data.concepts import Concept
from nosolink.data.source import Source
from nosolink.data.tables import Table, TableOptions, cell_text, code_text, read_table, table_format
from nosolink.errors import NosolinkError

# The names that each column may have, in any case or spacing. CTD's come last.
ID = ("id", "concept_id", "code", "DiseaseID")
NAME = ("name", "names", "label", "term", "DiseaseName")
SYNONYMS = ("synonyms", "synonym")
ALT_IDS = ("alt_ids", "alt_id", "AltDiseaseIDs")
PARENTS = ("parents", "parent", "parent_id", "ParentIDs")
XREFS = ("xrefs", "xref")

_BETWEEN_NAMES = re.compile(r"\|")
_BETWEEN_IDS = re.compile("[|;,]")


def table_of(
    source: Source, *wanted: tuple[str, ...], options: TableOptions | None = None
) -> Table:
    """A table of codes, in any format that mentions may come in."""
    format_ = table_format(source) or "csv"
    return read_table(source, format_, options or TableOptions(), *wanted, codes=True)


def read_concept_table(source: Source, options: TableOptions | None = None) -> Iterator[Concept]:
    return table_concepts(table_of(source, ID, NAME + SYNONYMS, options=options))


def table_concepts(table: Table) -> Iterator[Concept]:
    """A concept for each row. Ids stay as they are written, and rows may repeat one."""
    concepts = list(_row_concepts(table))
    ids = {concept.id for concept in concepts}
    # In text too, pandas writes the parent 250 as 250.0 once the column has a gap.
    meant = {f"{id_}.0": id_ for id_ in ids if id_.isdecimal() and f"{id_}.0" not in ids}
    for concept in concepts:
        if meant.keys().isdisjoint(concept.parents):
            yield concept
        else:
            yield replace(concept, parents=tuple(meant.get(id_, id_) for id_ in concept.parents))


def _row_concepts(table: Table) -> Iterator[Concept]:
    id_at, name_at, synonyms_at, alt_ids_at, parents_at, xrefs_at = (
        table.find(*names) for names in (ID, NAME, SYNONYMS, ALT_IDS, PARENTS, XREFS)
    )
    in_name = _BETWEEN_NAMES if name_at == table.find("names") else None
    for number, cells, fault, _ in table.rows:
        if fault:
            raise NosolinkError(f"{table.where(number)}: {fault}")
        id_ = "" if id_at is None else code_text(cells[id_at])
        names = _listed(cells, name_at, in_name) + _listed(cells, synonyms_at, _BETWEEN_NAMES)
        if id_ and names:
            if alt_ids := _listed(cells, alt_ids_at):
                # CTD writes the Disease Ontology's ids as DO:DOID:893.
                alt_ids = tuple(alt_id.replace("DO:DOID:", "DOID:") for alt_id in alt_ids)
            yield Concept(id_, names, alt_ids, _listed(cells, parents_at), _listed(cells, xrefs_at))
        elif (id_ or names) and not cell_text(cells[0]).startswith("#"):
            raise NosolinkError(f"{table.where(number)}: no {'name' if id_ else 'id'}")


def _listed(
    cells: list[Any], at: int | None, separator: re.Pattern[str] | None = _BETWEEN_IDS
) -> tuple[str, ...]:
    """The values in a column, if the table has it. Parquet and JSONL may hold a real list."""
    if at is None:
        return ()
    if isinstance(cell := cells[at], list):
        texts = list(map(code_text, cell))
    else:
        texts = separator.split(code_text(cell)) if separator else [code_text(cell)]
    return tuple(filter(None, map(str.strip, texts)))
