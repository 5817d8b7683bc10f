"""What the page is told of a table: its columns, and the distinct names in one of them."""

from collections import Counter
from textwrap import shorten
from typing import Any

from nosolink import Linker
from nosolink.data.tables import cell_text
from nosolink.data.tables.table import USUAL_COLUMNS
from nosolink.search.limits import MENTION_LIMIT
from nosolink.server.review.uploads import Opened


def account(opened: Opened, linker: Linker) -> dict[str, Any]:
    """`names` are in order of appearance, each with the number of its rows."""
    table, rows = opened.table, 0
    names, faults = Counter[str](), list[str]()
    for row in table.rows:
        rows += 1
        if row.fault:
            faults.append(f"{table.where(row.number)}: {row.fault[:200]}")
        elif name := cell_text(row.cells[opened.column]).strip():
            names[name] += 1
    more = f" {len(faults):,} rows will get no id for such a fault." if faults[1:] else ""
    return {
        "columns": [_label(opened, column) for column in range(len(table.header))],
        "column": opened.column,
        "sheets": opened.sheets,
        "sheet": opened.sheet,
        "headed": opened.headed,
        "rows": rows,
        "names": list(names.items()),
        "warning": f"{faults[0]}.{more}" if faults else _doubt(opened, linker),
    }


def _label(opened: Opened, column: int) -> str:
    """A column that has no name is known by its first cell."""
    if opened.headed and (name := opened.table.header[column].strip()):
        return name
    cells = (cell_text(row.cells[column]).strip() for row in opened.sample)
    return f"{column + 1}: {shorten(next(filter(None, cells), '')[:200], 40, placeholder='…')}"


def _doubt(opened: Opened, linker: Linker) -> str:
    """A warning, if what was taken for the column's name is itself a disease."""
    name = opened.table.header[opened.column].strip()[:MENTION_LIMIT]
    if not opened.guessed or name.lower() in USUAL_COLUMNS:
        return ""
    link = linker.link(name)
    if not link.parts or link.confidence < 0.8:
        return ""
    return f"“{name}” was taken for the header. Under “How to read it”, a header row of 0 links it."
