"""Tables as people save them: CSV, TSV, XLSX, Parquet and JSONL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nosolink.data.source import Source, StrPath
from nosolink.data.tables.cells import cell_text, defused
from nosolink.data.tables.delimited import read_delimited
from nosolink.data.tables.jsonl import read_jsonl
from nosolink.data.tables.table import Layout, Row, Table, Wanted
from nosolink.data.tables.xlsx import read_xlsx

__all__ = ["READERS", "Layout", "Row", "Table", "cell_text", "defused", "open_table"]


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


@contextmanager
def open_table(path: StrPath, *wanted: Wanted) -> Iterator[Table]:
    """Open a table whose header has each wanted column, under any one of the names given for it.

    The extension tells the format; any other is read as delimited text::

        with open_table(path, ["id", "code"], ["name", "label"]) as table:
            id_, synonyms = table.column("id", "code"), table.find("synonyms")
            for number, cells in table.texts():
                ...
    """
    with Source(path) as source:
        yield READERS.get(source.suffix[1:], read_delimited)(source, Layout(wanted))
