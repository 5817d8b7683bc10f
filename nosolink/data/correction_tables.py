"""Which rows of a table are corrections. The linker's own answers never pass for any."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from nosolink.data.concept_tables import ID, table_of
from nosolink.data.concepts import Correction
from nosolink.data.source import Source, UnclearError
from nosolink.data.sssom import is_sssom, open_sssom, sssom_corrections, sssom_table
from nosolink.data.tables import Table, TableOptions, code_text
from nosolink.data.tables.cells import unescaped
from nosolink.data.tables.table import USUAL_COLUMNS
from nosolink.errors import NosolinkError

# Pairs of columns that tell the linker's answers: in a table and in JSONL.
_ANSWERS = (
    {"concept_id", "confidence"},
    {"concept_id", "matched_name"},
    {"ids", "parts"},
)
_SETTLED = dict.fromkeys(("yes", "y", "true", "1", "x"), True)
_MARKS = _SETTLED | dict.fromkeys(("", "no", "n", "false", "0"), False)


def open_table(source: Source, options: TableOptions | None = None, *names: str) -> Table:
    """A table of ids beside mentions or a column with one of these `names`, or else of answers."""
    source.keep()
    if table := open_sssom(source, options):
        return table
    try:
        return table_of(source, ID, ("mention", *names), options=options)
    except UnclearError:
        with suppress(UnclearError):  # SSSOM in a workbook
            return sssom_table(source, options)
        with suppress(UnclearError):  # answers, whatever their mentions' column is called
            if holds_answers(table := table_of(source, ("confidence",), options=options)):
                return table
        raise


def holds_corrections(table: Table) -> bool:
    """Whether a table is about mentions, as opposed to a vocabulary's names."""
    return is_sssom(table) or holds_answers(table) or table.find("mention") is not None


def id_column(table: Table) -> int:
    """Beside a `concept_id`, an `id` is the row's own."""
    return _settled_column(table) if holds_answers(table) else table.column("concept_id", *ID)


def mention_column(table: Table) -> int:
    """`mention`, or else the one that `link` would have taken."""
    found = {at for at in map(table.find, USUAL_COLUMNS) if at is not None}
    return found.pop() if len(found) == 1 else table.column("mention")


def table_corrections(table: Table) -> Iterator[Correction]:
    """Where there is a column `corrected`, only the rows that are marked in it count."""
    if is_sssom(table):
        yield from sssom_corrections(table)
        return
    id_at, mention_at = id_column(table), mention_column(table)
    mark_at, marked = table.find("corrected"), False
    relation_at = table.find("relation")
    ids_of = cache(listed_ids)
    for number, cells, fault, _ in table.rows:
        where = table.where(number)
        if fault:
            raise NosolinkError(f"{where}: {fault}")
        if mark_at is not None:
            if not is_marked(code_text(cells[mark_at]), where):
                continue
            marked = True
        mention, ids = unescaped(code_text(cells[mention_at])), code_text(cells[id_at])
        if mention or ids:
            broader = relation_at is not None and "broader" in code_text(cells[relation_at])
            yield Correction(mention, ids_of(ids), where, "broad" if broader else "exact")
    if mark_at is not None and not marked:
        raise NosolinkError(f"{table.name}: no row has yes in the column corrected")


def listed_ids(cell: str) -> tuple[str, ...]:
    return tuple([id_.strip() for id_ in unescaped(cell).split("|") if id_.strip()])


def is_marked(cell: str, where: str) -> bool:
    if (marked := _MARKS.get(cell.lower())) is None:
        raise NosolinkError(f"{where}: corrected is yes or no, not {cell[:40]!r}")
    return marked


def stems(table: Table) -> list[str]:
    """The columns' names, without the `_2` that sets added ones apart."""
    return [re.sub(r"_\d+$", "", "_".join(name.lower().split())) for name in table.header]


def holds_answers(table: Table) -> bool:
    return any(pair <= set(stems(table)) for pair in _ANSWERS)


def _settled_column(table: Table) -> int:
    """The column of ids that a person went through. Marks that came before linking do not count."""
    names, mark = stems(table), table.find("corrected")
    found = [at for at, stem in enumerate(names) if stem in ("concept_id", "ids")]
    if mark is None or len(found) != 1 or mark < found[0] or names[found[0]] != "concept_id":
        raise NosolinkError(
            f"{table.name}: holds the linker's own answers, which are no corrections; put those "
            "that you checked in a table with the columns mention and id"
        )
    return found[0]
