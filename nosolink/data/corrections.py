"""A curator's file of corrections: reading it, and changing its rows."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from nosolink.data.concepts import Correction
from nosolink.data.correction_tables import (
    id_column,
    mention_column,
    open_table,
    table_corrections,
)
from nosolink.data.files import staged
from nosolink.data.source import Source, StrPath
from nosolink.data.sssom import is_sssom
from nosolink.data.tables import Table, TableOptions
from nosolink.data.tables.cells import escaped, unescaped
from nosolink.data.tables.delimited import DELIMITERS
from nosolink.data.tables.quotes import Splitter
from nosolink.data.tables.table import HEAD, USUAL_COLUMNS
from nosolink.errors import NosolinkError

type Changes = Mapping[str, Sequence[str] | None]

_EDITABLE = {".csv": ",", ".tsv": "\t"}
_NEEDS_QUOTES = re.compile(f'["\r\n{re.escape(DELIMITERS)}]')


def read_corrections(path: StrPath, options: TableOptions | None = None) -> list[Correction]:
    """A file's rows in order, with their ids as written. One with no id means "no concept"."""
    with Source(path, options.encoding if options else None) as source:
        if not source.head().strip():
            return []
        return list(table_corrections(open_table(source, options, *USUAL_COLUMNS)))


def edit_corrections(path: StrPath, changes: Changes, broader: Collection[str] = ()) -> None:
    """Give each mention these ids, which may be none, or for `None` delete its rows.

    For the mentions in `broader` the ids say less than they do, which a column `relation` records.
    The file is CSV or TSV, and is made if it is missing. Its other rows and columns stay as they
    are. Editors take turns, and a change is whole and on the disk once this returns.
    """
    file = Path(path).resolve()
    if not (delimiter := _EDITABLE.get(Path(path).suffix.lower())) or ".sssom" in file.suffixes:
        raise NosolinkError(f"{path}: only a plain .csv or .tsv of corrections can be changed")
    changes = {mention.strip(): ids for mention, ids in changes.items()}
    if "" in changes:
        raise NosolinkError("a blank mention cannot be corrected")
    with _editing(file):
        before = file.read_bytes() if file.exists() else b""
        if not before.strip():
            # The mark makes Excel read it as UTF-8.
            _replace(file, before := f"\ufeffmention{delimiter}concept_id\n".encode())
        with Source(path) as source:
            lines = list(source.lines(newline=""))
            table = open_table(source, None, *USUAL_COLUMNS)
            text = "".join(_edited(table, lines, changes, {m.strip() for m in broader}))
        try:
            after = text.encode("utf-8-sig" if before.startswith("\ufeff".encode()) else "utf-8")
        except UnicodeError as error:
            raise NosolinkError("a mention with half a surrogate pair cannot be saved") from error
        if after != before:
            _replace(file, after)


def _edited(table: Table, lines: list[str], changes: Changes, broader: set[str]) -> Iterator[str]:
    """The lines of a table, of which only those of the changed rows are written anew."""
    if table.find("corrected") is not None or is_sssom(table):
        raise NosolinkError(f"{table.name}: only a table of corrections alone can be changed")
    relation_at = table.find("relation")
    mention_at, id_at = mention_column(table), id_column(table)
    heads = {d: Splitter(d).head(lines[:HEAD]).values() for d in DELIMITERS}
    delimiter = next(d for d, head in heads.items() if table.header in head)
    end = "\r\n" if lines[0].endswith("\r\n") else "\n"
    if not lines[-1].endswith(("\r", "\n")):
        lines[-1] += end

    def line(cells: list[str], mention: str, ids: Iterable[str]) -> str:
        cells += [""] * (width - len(cells))
        cells[id_at] = escaped("|".join(ids))
        if relation_at is not None:
            cells[relation_at] = "broader" * (mention in broader)
        record = delimiter.join(map(_quoted, cells))
        # A reader tells the lines of one cell from rows by their ends, as Excel writes them.
        return record + ("\n" if "\r" in record else "\r\n" if "\n" in record else end)

    rows, new = list(table.rows), dict(changes)
    starts = [*(row.number - 1 for row in rows), len(lines)]
    width = len(table.header)
    if broader and relation_at is None:
        relation_at, width = width, width + 1
        for start, stop in pairwise([0, *starts]):
            _append(lines, range(start, stop), delimiter + "relation" * (start == 0), delimiter)
    yield from lines[: starts[0]]
    for row, (start, stop) in zip(rows, pairwise(starts), strict=True):
        if row.fault:
            raise NosolinkError(f"{table.where(row.number)}: {row.fault}")
        if (mention := unescaped(row.cells[mention_at].strip())) not in changes:
            yield from lines[start:stop]
        elif (ids := changes[mention]) is not None:
            new[mention] = None
            yield line(row.cells, mention, ids)
    for mention, ids in new.items():
        if ids is not None:
            cells = [escaped(mention) * (at == mention_at) for at in range(len(table.header))]
            yield line(cells, mention, ids)


def _append(lines: list[str], record: range, text: str, delimiter: str) -> None:
    """Lengthen the last line of a record, which empty rows may follow."""
    last = next(at for at in reversed(record) if lines[at].replace(delimiter, "").strip())
    cells = lines[last].rstrip("\r\n")
    lines[last] = cells + text + lines[last][len(cells) :]


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


@contextmanager
def _editing(file: Path) -> Iterator[None]:
    """Be the one editor of a file. The lock ends with its process."""
    from filelock import FileLock  # slow to import, and readers need no lock

    try:
        if file.exists() and not os.access(file, os.W_OK):
            raise NosolinkError(f"{file}: is read-only")
        with FileLock(file.with_name(f".{file.name}.lock")):
            yield
    except OSError as error:
        raise NosolinkError(f"could not write {file}: {error.strerror or error}") from error


def _replace(file: Path, content: bytes) -> None:
    with staged(file) as scratch:
        scratch.touch(file.stat().st_mode if file.exists() else 0o666)
        scratch.write_bytes(content)
    with suppress(OSError):  # Windows opens no folder
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)  # or a power cut could undo the renaming
        finally:
            os.close(folder)
