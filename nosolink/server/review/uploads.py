"""Opening the table that the page sends, with the readers that `nosolink link` uses."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from nosolink import Linker, NosolinkError
from nosolink.data.source import Source, UnclearError
from nosolink.data.tables import (
    READERS,
    WORKBOOKS,
    Row,
    Table,
    TableOptions,
    cell_text,
    read_table,
    spreadsheets,
    xlsx,
)
from nosolink.data.tables.table import USUAL_COLUMNS
from nosolink.formats.detection import input_format
from nosolink.search.limits import excess
from nosolink.server.review.pasted import pasted_table
from nosolink.server.review.schema import FILE_LIMIT, Upload

ROW_LIMIT = 500_000
_SAMPLE = 20  # rows by which the column of names is guessed
_GUESSED = 50  # columns that are tried


class Unreadable(NosolinkError):
    """The reading `option` that would settle it, if any, and the `sheets` to choose from."""

    def __init__(self, error: NosolinkError, sheets: list[str]) -> None:
        super().__init__(str(error))
        self.option, self.sheets = getattr(error, "option", None), sheets


@dataclass
class Opened:
    """A table and the column of its names.

    `headed` is whether a row gave the columns' names, and `guessed` whether only its place says so.
    """

    format: str
    table: Table
    headed: bool
    guessed: bool = False
    column: int = 0
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        table = self.table
        self.sample = list(islice(table.rows, _SAMPLE))
        self.table = replace(table, rows=_limited(chain(self.sample, table.rows), table.name))


@contextmanager
def open_upload(upload: Upload, linker: Linker) -> Iterator[Opened]:
    """A file is on the disk, in a private folder, only for as long as it is open."""
    if not upload.name:
        opened = Opened("csv", *pasted_table(upload.text, upload.header_row))
        yield _with_column(opened, upload, linker)
        return
    with TemporaryDirectory(prefix="nosolink-") as folder:
        (path := Path(folder, "table")).write_bytes(upload.content)
        sheets: list[str] = []
        try:
            with Source(path, upload.encoding, name=upload.name) as source:
                format_ = _format(source, upload.options)
                if format_ in WORKBOOKS:
                    sheets = (xlsx if format_ == "xlsx" else spreadsheets).sheet_titles(source)
                opened = _read(source, format_, upload.options, sheets)
                opened.sheets = sheets
                yield _with_column(opened, upload, linker)
        except NosolinkError as error:
            raise Unreadable(error, sheets) from error


def _format(source: Source, options: TableOptions) -> str:
    told = options.delimiter or options.quotes or options.header_row is not None
    try:
        format_ = input_format(source, tabular=bool(told))
    except UnclearError as error:
        option = "delimiter" if error.option == "input-format" else error.option
        raise UnclearError(str(error), option) from error
    if format_ not in (*READERS, "text"):
        raise NosolinkError(f"{source}: holds articles; give it to `nosolink link` or `annotate`")
    return format_


def _read(source: Source, format_: str, options: TableOptions, sheets: list[str]) -> Opened:
    """The first sheet that has a column with a usual name, or else the first that is long."""
    if format_ == "text":
        return Opened("csv", *pasted_table(source.read(FILE_LIMIT), None))
    headed, guessed = options.header_row != 0, options.header_row is None
    tries = [replace(options, sheet=s) for s in sheets if not options.sheet] or [options]
    for tried in tries:
        if table := _usual(source, format_, tried):
            return Opened(format_, table, headed, sheet=tried.sheet)
    found, faults = [], []
    for tried in tries:
        try:
            table = read_table(source, format_, tried)
            found.append(Opened(format_, table, headed, guessed, sheet=tried.sheet))
        except NosolinkError as error:
            faults.append(error)
    if not found:
        raise faults[0]
    return max(found, key=lambda opened: len(opened.sample))


def _usual(source: Source, format_: str, options: TableOptions) -> Table | None:
    try:
        return read_table(source, format_, options, USUAL_COLUMNS, guessed=True)
    except NosolinkError as error:
        if isinstance(error, UnclearError) and error.option not in ("header", "column"):
            raise
        return None


def _with_column(opened: Opened, upload: Upload, linker: Linker) -> Opened:
    header, column = opened.table.header, upload.column
    if column is None or column >= len(header):
        column = _likeliest(header, opened.sample, linker)
    opened.column = column
    return opened


def _likeliest(header: list[str], sample: list[Row], linker: Linker) -> int:
    """The only column with a usual name, or else the one whose first cells link best."""
    usual = [at for at, name in enumerate(header) if name.strip().lower() in USUAL_COLUMNS]
    columns = usual or range(len(header))[:_GUESSED]

    def sureness(column: int) -> float:
        texts = {cell_text(row.cells[column]) for row in sample}
        links = linker.link_many([text for text in texts if not excess(text, "")])
        return sum(link.confidence for link in links if link.parts)

    return max(columns, key=sureness) if columns[1:] else next(iter(columns), 0)


def _limited(rows: Iterator[Row], name: str) -> Iterator[Row]:
    yield from islice(rows, ROW_LIMIT)
    if next(rows, None):
        raise NosolinkError(f"{name}: over {ROW_LIMIT:,} rows; give it to `nosolink link --input`")
