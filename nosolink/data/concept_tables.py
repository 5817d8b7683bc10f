"""Concepts from a table: a user's own, or MEDIC as CTD ships it in TSV and CSV."""

import re
from collections.abc import Iterator
from typing import Any

from nosolink.data.concepts import Concept
from nosolink.data.source import Source
from nosolink.data.tables import READERS, Layout, Table, cell_text
from nosolink.errors import NosolinkError

# The names that each column may have, in any case or spacing. CTD's come last.
ID = ("id", "concept_id", "code", "DiseaseID")
NAME = ("name", "names", "label", "term", "DiseaseName")
SYNONYMS = ("synonyms", "synonym")
ALT_IDS = ("alt_ids", "alt_id", "AltDiseaseIDs")
PARENTS = ("parents", "parent", "parent_id", "ParentIDs")
XREFS = ("xrefs", "xref")


def table_of(source: Source, *wanted: tuple[str, ...]) -> Table:
    return READERS.get(source.suffix[1:], READERS["csv"])(source, Layout(wanted))


def read_concept_table(source: Source) -> Iterator[Concept]:
    return table_concepts(table_of(source, ID, NAME + SYNONYMS))


def table_concepts(table: Table) -> Iterator[Concept]:
    """A concept for each row. Ids stay as they are written, and rows may repeat one."""
    columns = [table.find(*names) for names in (ID, NAME, SYNONYMS, ALT_IDS, PARENTS, XREFS)]
    for number, cells, fault, _ in table.rows:
        if fault:
            raise NosolinkError(f"{table.where(number)}: {fault}")
        id_, name, synonyms, *others = (None if at is None else cells[at] for at in columns)
        id_ = cell_text(id_).strip()
        names = (*_listed(name, None), *_listed(synonyms, r"\|"))
        if id_ and names:
            alt_ids, parents, xrefs = (_listed(cell, "[|;,]") for cell in others)
            # CTD writes the Disease Ontology's ids as DO:DOID:893.
            alt_ids = tuple(alt_id.replace("DO:DOID:", "DOID:") for alt_id in alt_ids)
            yield Concept(id_, names, alt_ids, parents, xrefs)
        elif (id_ or names) and not cell_text(cells[0]).startswith("#"):
            raise NosolinkError(f"{table.where(number)}: no {'name' if id_ else 'id'}")


def _listed(cell: Any, separator: str | None) -> tuple[str, ...]:
    """A cell's values. Parquet and JSONL may hold a real list."""
    if not isinstance(cell, list):
        cell = re.split(separator, cell_text(cell)) if separator else [cell]
    return tuple(filter(None, (cell_text(value).strip() for value in cell)))
