"""What can be added to an index: concepts, synonyms, and a curator's corrections."""

import re
from collections.abc import Iterator
from contextlib import suppress

from nosolink.data.concept_tables import ID, NAME, SYNONYMS, table_concepts, table_of
from nosolink.data.concepts import Concept, Correction
from nosolink.data.source import Source, StrPath, UnclearError
from nosolink.data.tables import Table, TableOptions
from nosolink.data.vocabularies import text_reader
from nosolink.errors import NosolinkError

_DEFUSED = re.compile(r"^'(?=\s*[=+@-])")  # the mark that keeps a spreadsheet from running a cell
# Pairs of columns that tell the linker's answers: in a table, in JSONL and in SSSOM.
_ANSWERS = (
    {"concept_id", "confidence"},
    {"concept_id", "matched_name"},
    {"ids", "parts"},
    {"object_id", "match_string"},
)
_SETTLED = dict.fromkeys(("yes", "y", "true", "1", "x"), True)
_MARKS = _SETTLED | dict.fromkeys(("", "no", "n", "false", "0"), False)


def read_additions(
    path: StrPath, options: TableOptions | None = None
) -> tuple[list[Concept], list[Correction]]:
    """Read a table with a `mention` column as corrections, and any other file as a vocabulary.

    Of a table that holds the linker's answers, only the rows marked as `corrected` are taken.
    """
    concepts: list[Concept] = []
    corrections: list[Correction] = []
    options = options or TableOptions()
    with Source(path, options.encoding) as source:
        if reader := text_reader(source, options):
            concepts += reader(source)
        elif _holds_answers(table := _table(source, options)):
            corrections += _corrections(table, _settled_column(table))
        elif table.find("mention") is not None:
            corrections += _corrections(table, table.column(*ID))
        else:
            concepts += table_concepts(table)
    if not concepts and not corrections:
        raise NosolinkError(f"{path}: holds nothing to add")
    return concepts, corrections


def _table(source: Source, options: TableOptions) -> Table:
    try:
        return table_of(source, ID, ("mention", *NAME, *SYNONYMS), options=options)
    except UnclearError:
        with suppress(UnclearError):  # answers, whatever their mentions' column is called
            if _holds_answers(table := table_of(source, ("confidence",), options=options)):
                return table
        raise


def _stems(table: Table) -> list[str]:
    """The columns' names, without the `_2` that sets added ones apart."""
    return [re.sub(r"_\d+$", "", "_".join(name.lower().split())) for name in table.header]


def _holds_answers(table: Table) -> bool:
    return any(pair <= set(_stems(table)) for pair in _ANSWERS)


def _settled_column(table: Table) -> int:
    """The column of ids that a person went through. Marks that came before linking do not count."""
    stems, mark = _stems(table), table.find("corrected")
    found = [at for at, stem in enumerate(stems) if stem in ("concept_id", "ids")]
    if mark is None or len(found) != 1 or mark < found[0] or stems[found[0]] != "concept_id":
        raise NosolinkError(
            f"{table.name}: holds the linker's own answers, which are no corrections; put those "
            "that you checked in a table with the columns mention and id"
        )
    return found[0]


def _corrections(table: Table, id_at: int) -> Iterator[Correction]:
    mention_at, mark_at, marked = table.column("mention"), table.find("corrected"), False
    for number, cells in table.texts():
        mention, ids = (_DEFUSED.sub("", cells[at]) for at in (mention_at, id_at))
        listed = tuple(filter(None, map(str.strip, ids.split("|"))))
        if mark_at is not None:
            if (settled := _MARKS.get(cells[mark_at].lower())) is None:
                found = f"{cells[mark_at][:40]!r}"
                raise NosolinkError(f"{table.where(number)}: corrected is yes or no, not {found}")
            marked |= settled
            if not (settled and listed):  # an index cannot learn that a mention has no concept
                continue
        yield Correction(mention, listed, table.where(number))
    if mark_at is not None and not marked:
        raise NosolinkError(f"{table.name}: no row has yes in the column corrected")
