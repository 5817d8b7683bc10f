"""Tables as people save them: CSV, TSV, XLSX, Parquet and JSONL."""

from collections.abc import Callable

from nosolink.data.source import Source
from nosolink.data.tables.cells import cell_text, code_text, defused
from nosolink.data.tables.delimited import read_delimited
from nosolink.data.tables.jsonl import read_jsonl
from nosolink.data.tables.table import Layout, Quotes, Row, Table
from nosolink.data.tables.xlsx import read_xlsx

__all__ = ["READERS", "Layout", "Quotes", "Row", "Table", "cell_text", "code_text", "defused"]


def _read_parquet(source: Source, layout: Layout) -> Table:
    from nosolink.data.tables.parquet import read_parquet  # Arrow takes 40 MB to import

    return read_parquet(source, layout)


READERS: dict[str, Callable[[Source, Layout], Table]] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "xlsx": read_xlsx,
    "parquet": _read_parquet,
    "jsonl": read_jsonl,
}
