"""What can be added to an index: concepts, synonyms, and a curator's corrections."""

import re
from collections.abc import Iterator

from nosolink.data.concept_tables import ID, NAME, SYNONYMS, table_concepts, table_of
from nosolink.data.concepts import Concept, Correction
from nosolink.data.source import Source, StrPath
from nosolink.data.tables import Table
from nosolink.data.vocabularies import text_reader
from nosolink.errors import NosolinkError

_DEFUSED = re.compile(r"^'(?=\s*[=+@-])")  # the mark that keeps a spreadsheet from running a cell


def read_additions(path: StrPath) -> tuple[list[Concept], list[Correction]]:
    """Read a table with a `mention` column as corrections, and any other file as a vocabulary."""
    concepts: list[Concept] = []
    corrections: list[Correction] = []
    with Source(path) as source:
        if reader := text_reader(source):
            concepts += reader(source)
        elif (table := table_of(source, ID, ("mention", *NAME, *SYNONYMS))).find("mention") is None:
            concepts += table_concepts(table)
        else:
            corrections += _corrections(table)
    if not concepts and not corrections:
        raise NosolinkError(f"{path}: holds nothing to add")
    return concepts, corrections


def _corrections(table: Table) -> Iterator[Correction]:
    columns = table.column("mention"), table.column(*ID)
    for number, cells in table.texts():
        mention, ids = (_DEFUSED.sub("", cells[at]) for at in columns)
        listed = tuple(filter(None, map(str.strip, ids.split("|"))))
        yield Correction(mention, listed, table.where(number))
