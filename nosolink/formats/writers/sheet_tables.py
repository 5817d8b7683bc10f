"""Widening a range that is formatted as a table, so that sorting it moves the results too."""

from collections.abc import Sequence
from xml.dom.minidom import parseString
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import get_column_letter, range_boundaries


def table_parts(archive: ZipFile, sheet_part: str) -> set[str]:
    """The files that define a sheet's tables."""
    if (listing := get_rels_path(sheet_part)) not in archive.namelist():
        return set()
    return {r.target for r in get_dependents(archive, listing) if r.Type.endswith("/table")}


def widened(xml: bytes, header_row: int, added: range, names: Sequence[str]) -> bytes:
    """A table's definition with the `added` columns, if they adjoin it and no query fills it."""
    document = parseString(xml)
    [table] = document.getElementsByTagNameNS("*", "table")
    _, top, right, _ = range_boundaries(table.getAttribute("ref"))
    adjoins = (top, right + 1) == (header_row, added.start)
    if not adjoins or table.getAttribute("tableType") not in ("", "worksheet"):
        return xml
    for element in (table, *table.getElementsByTagNameNS("*", "autoFilter")):
        element.setAttribute("ref", reaching(element.getAttribute("ref"), added[-1]))
    [parent] = table.getElementsByTagNameNS("*", "tableColumns")
    columns = parent.getElementsByTagNameNS("*", "tableColumn")
    parent.setAttribute("count", str(len(columns) + len(names)))
    for id_, name in enumerate(names, 1 + max(int(c.getAttribute("id")) for c in columns)):
        column = parent.appendChild(document.createElement(columns[0].tagName))
        column.setAttribute("id", str(id_))
        column.setAttribute("name", name)
    return document.toxml("UTF-8")


def reaching(cells: str, column: int) -> str:
    """A range of cells that goes at least as far right as a column.

    >>> reaching("B2:C9", 5), reaching("A1", 2)
    ('B2:E9', 'A1:B1')
    """
    _, _, right, bottom = range_boundaries(cells)
    if not (right and bottom):
        return cells
    return f"{cells.partition(':')[0]}:{get_column_letter(max(right, column))}{bottom}"
