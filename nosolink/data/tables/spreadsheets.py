"""Reading the other kinds of workbook: .xls, .xlsb and .ods. Their number formats are not read."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from nosolink.data.source import Source
from nosolink.data.tables.sheets import find_table
from nosolink.data.tables.table import Layout, Row, Table
from nosolink.errors import NosolinkError

MEMORY_LIMIT = 2_000_000_000  # bytes
_MOST_BYTES = 250_000_000  # a larger file takes more
_WORKER = Path(__file__).with_name("calamine_worker.py")
_TOO_LARGE = (
    "it is damaged, or takes over {:,} MB, as one stray cell far from the table can make it do"
)


def sheet_titles(source: Source) -> list[str]:
    return [title for title, (visible, _) in _sheets(source).items() if visible]


def read_spreadsheet(source: Source, layout: Layout) -> Table:
    sheets = _sheets(source)
    visible = {title: shown for title, (shown, _) in sheets.items()}
    table = find_table(source, layout, visible, lambda title: iter(sheets[title][1])).table
    return replace(table, rows=_text_codes(table, layout)) if layout.codes else table


def _sheets(source: Source) -> dict[str, tuple[bool, list[tuple[int, list[Any]]]]]:
    source.keep()
    with source.binary() as file:
        data = file.read(_MOST_BYTES + 1)
    reply: Any = _TOO_LARGE.format(MEMORY_LIMIT // 10**6)
    if len(data) <= _MOST_BYTES:
        command = [sys.executable, "-P", str(_WORKER), str(MEMORY_LIMIT)]
        done = subprocess.run(command, input=data, capture_output=True)
        reply = reply if done.returncode else pickle.loads(done.stdout)
    if isinstance(reply, str):
        raise NosolinkError(
            f"{source}: not readable as a workbook ({reply}); save it as XLSX or CSV"
        )
    return dict(reply)


def _text_codes(table: Table, layout: Layout) -> Iterator[Row]:
    """A number among the ids is a fault, since the sheet may show 250 as 00250 or 250.00."""
    column = table.column(*layout.wanted[0])
    for row in table.rows:
        if type(code := row.cells[column]) in (int, float):
            why = "whose zeros only XLSX tells; save the workbook as .xlsx, or the sheet as CSV"
            yield row._replace(fault=f"{table.header[column]} {code} is a number, {why}")
        else:
            yield row
