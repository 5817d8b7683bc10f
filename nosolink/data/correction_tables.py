"""Which rows of a table are corrections. The linker's own answers never pass for any."""

import re
from collections.abc import Iterator
from contextlib import suppress

from nosolink.data.concept_tables import ID, table_of
from nosolink.data.concepts import Correction
from nosolink.data.source import Source, UnclearError
from nosolink.data.tables import Table, TableOptions, defused
from nosolink.data.tables.table import USUAL_COLUMNS
from nosolink.errors import NosolinkError

_DEFUSED = re.compile(r"'+\s*[=+@-]")  # the mark that keeps a spreadsheet from running a cell
# Pairs of columns that tell the linker's answers: in a table, in JSONL and in SSSOM.
_ANSWERS = (
    {"concept_id", "confidence"},
    {"concept_id", "matched_name"},
    {"ids", "parts"},
    {"object_id", "match_string"},
)
_SETTLED = dict.fromkeys(("yes", "y", "true", "1", "x"), True)
_MARKS = _SETTLED | dict.fromkeys(("", "no", "n", "false", "0"), False)


def escaped(text: str) -> str:
    """Text as a cell that no spreadsheet runs, and that `unescaped` turns back into it.

    >>> [escaped(text) for text in ("=1+1", "'=1+1", "'tis")]
    ["'=1+1", "''=1+1", "'tis"]
    """
    return f"'{text}" if _DEFUSED.match(text) else defused(text)


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _DEFUSED.match(cell) else cell


def open_table(source: Source, options: TableOptions | None = None, *names: str) -> Table:
    """A table of ids beside mentions or a column with one of these `names`, or else of answers."""
    source.keep()
    try:
        return table_of(source, ID, ("mention", *names), options=options)
    except UnclearError:
        with suppress(UnclearError):  # answers, whatever their mentions' column is called
            if _holds_answers(table := table_of(source, ("confidence",), options=options)):
                return table
        raise


def holds_corrections(table: Table) -> bool:
    """Whether a table is about mentions, as opposed to a vocabulary's names."""
    return _holds_answers(table) or table.find("mention") is not None


def id_column(table: Table) -> int:
    """Beside a `concept_id`, an `id` is the row's own."""
    return _settled_column(table) if _holds_answers(table) else table.column("concept_id", *ID)


def mention_column(table: Table) -> int:
    """`mention`, or else the one that `link` would have taken."""
    found = {at for at in map(table.find, USUAL_COLUMNS) if at is not None}
    return found.pop() if len(found) == 1 else table.column("mention")


def table_corrections(table: Table) -> Iterator[Correction]:
    """Where there is a column `corrected`, only the rows that are marked in it count."""
    id_at, mention_at = id_column(table), mention_column(table)
    mark_at, marked = table.find("corrected"), False
    split: dict[str, tuple[str, ...]] = {}
    for number, cells in table.texts():
        if mark_at is not None:
            if (settled := _MARKS.get(cells[mark_at].lower())) is None:
                found = f"{cells[mark_at][:40]!r}"
                raise NosolinkError(f"{table.where(number)}: corrected is yes or no, not {found}")
            marked |= settled
            if not settled:
                continue
        mention, ids = cells[mention_at], cells[id_at]
        if ids not in split:
            split[ids] = tuple(filter(None, map(str.strip, unescaped(ids).split("|"))))
        if mention or ids:
            yield Correction(unescaped(mention), split[ids], table.where(number))
    if mark_at is not None and not marked:
        raise NosolinkError(f"{table.name}: no row has yes in the column corrected")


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
