"""Reading what is typed in the page's box, or pasted there from a spreadsheet."""

from io import StringIO

from nosolink.data.source import UnclearError
from nosolink.data.tables import Layout, Quotes, Row, Table
from nosolink.data.tables.quotes import Splitter
from nosolink.data.tables.table import USUAL_COLUMNS, stand_in_header
from nosolink.errors import NosolinkError

NAME = "The list"
_CELL_LIMIT = 10_000_000


def pasted_table(text: str, header_row: int | None) -> tuple[Table, bool]:
    """The table, and whether its first row was its header. A single column never has one.

    Blank rows are kept, so that the results fit beside the cells that were copied.
    """
    try:
        rows = _records(text, "cells")
    except UnclearError:  # a spreadsheet closes its quotes, so this one was typed
        rows = _records(text, "text")
    width = max(map(len, rows), default=1)
    if width * len(rows) > _CELL_LIMIT:
        raise NosolinkError(f"{NAME} has more than {_CELL_LIMIT:,} cells")
    rows = [cells + [""] * (width - len(cells)) for cells in rows]
    if width == 1:
        headed, header = False, ["mention"]
    else:
        headed = Layout([USUAL_COLUMNS]).fits(rows[0]) if header_row is None else header_row > 0
        header = rows.pop(0) if headed else stand_in_header(width)
    numbered = (Row(number, cells) for number, cells in enumerate(rows, 1 + headed))
    return Table(NAME, header, numbered, "row"), headed


def _records(text: str, quotes: Quotes) -> list[list[str]]:
    lines = StringIO(text, newline=None)
    return [cells for _, cells in Splitter("\t", quotes).records(NAME, lines, 1, 0)]
