"""Tables as people save them: CSV, TSV, workbooks, Parquet and JSONL."""

import re
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from nosolink.data.source import Source
from nosolink.data.tables.cells import cell_text, code_text, defused
from nosolink.data.tables.table import Layout, Quotes, Row, Table, Wanted
from nosolink.errors import NosolinkError

__all__ = [
    "READERS",
    "SUFFIXES",
    "WORKBOOKS",
    "Layout",
    "Quotes",
    "Row",
    "Table",
    "TableOptions",
    "cell_text",
    "code_text",
    "defused",
    "read_table",
    "table_format",
]

# By name, so that only the one in use is imported.
READERS = {
    "csv": "delimited:read_delimited",
    "tsv": "delimited:read_delimited",
    "xlsx": "xlsx:read_xlsx",
    "xls": "spreadsheets:read_spreadsheet",
    "xlsb": "spreadsheets:read_spreadsheet",
    "ods": "spreadsheets:read_spreadsheet",
    "parquet": "parquet:read_parquet",
    "jsonl": "jsonl:read_jsonl",
}
SUFFIXES = {f".{name}": name for name in READERS} | {".ndjson": "jsonl", ".xlsm": "xlsx"}
WORKBOOKS = ("xlsx", "xls", "xlsb", "ods")
_FOREIGN = {".numbers", ".doc", ".docx", ".pdf", ".zip", ".json"}


@dataclass(frozen=True, slots=True)
class TableOptions:
    """What the user says of a table; the rest is told from the file."""

    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    quotes: Quotes | None = None

    def check(self, format_: str, name: object) -> None:
        """Refuse what an input of this format would ignore."""
        if self.sheet and format_ not in WORKBOOKS:
            raise NosolinkError(f"{name}: {format_} input has no sheets")
        if self.header_row is not None and format_ not in ("csv", "tsv", *WORKBOOKS):
            raise NosolinkError(f"{name}: {format_} input has no header row")
        if self.quotes and format_ not in ("csv", "tsv"):
            raise NosolinkError(f"{name}: --quotes is for CSV and TSV, not {format_}")

    @property
    def character(self) -> str | None:
        """The delimiter. A tab, which is hard to type, may be spelled out."""
        found = "\t" if self.delimiter in ("tab", r"\t") else self.delimiter
        if found and (len(found) > 1 or found in '"\r\n'):
            raise NosolinkError(f"a delimiter is one character other than a quote, not {found!r}")
        return found


def table_format(source: Source) -> str | None:
    """The format of a table whose name or opening leaves no doubt of it."""
    if format_ := SUFFIXES.get(source.suffix):
        return format_
    head = source.head().lstrip()
    if re.match(r'\{\s*"', head) and head.partition("\n")[0].rstrip() != "{":
        return "jsonl"
    if source.suffix in _FOREIGN:
        raise NosolinkError(f"{source}: cannot read {source.suffix}; save it as CSV, XLSX or JSONL")
    return None


def read_table(
    source: Source, format_: str, options: TableOptions, *wanted: Wanted, **layout: Any
) -> Table:
    """The table that has the `wanted` columns. `layout` holds more fields of a `Layout`."""
    options.check(format_, source)
    layout |= {"sheet": options.sheet, "header_row": options.header_row, "quotes": options.quotes}
    read = resolve_name(f"{__name__}.{READERS[format_]}")
    table: Table = read(source, Layout(wanted, options.character, **layout))
    return table
