"""What can be added to an index: concepts, synonyms, and a curator's corrections."""

from nosolink.data.concept_tables import NAME, SYNONYMS, table_concepts
from nosolink.data.concepts import Concept, Correction
from nosolink.data.correction_tables import holds_corrections, open_table, table_corrections
from nosolink.data.source import Source, StrPath
from nosolink.data.sssom import MANUAL, is_sssom
from nosolink.data.tables import TableOptions
from nosolink.data.vocabularies import text_reader
from nosolink.errors import NosolinkError


def read_additions(
    path: StrPath, options: TableOptions | None = None
) -> tuple[list[Concept], list[Correction]]:
    """Read a table with a `mention` column as corrections, and any other file as a vocabulary."""
    concepts: list[Concept] = []
    corrections: list[Correction] = []
    options = options or TableOptions()
    with Source(path, options.encoding) as source:
        if reader := text_reader(source, options):
            concepts += reader(source)
        elif holds_corrections(table := open_table(source, options, *NAME, *SYNONYMS)):
            corrections += table_corrections(table)
            if is_sssom(table) and not corrections:
                raise NosolinkError(
                    f"{path}: holds the linker's own answers, or others that nobody reviewed; a "
                    f"correction has the mapping_justification {MANUAL}"
                )
        else:
            concepts += table_concepts(table)
    if not concepts and not corrections:
        raise NosolinkError(f"{path}: holds nothing to add")
    return concepts, corrections
