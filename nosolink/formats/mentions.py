"""Mentions to link, as rows of a table, whichever kind of input they come from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

import numpy as np

from nosolink.arrays import Ints
from nosolink.data import articles, tables
from nosolink.data.documents import Record
from nosolink.data.source import Source, StrPath, UnclearError
from nosolink.data.tables import Quotes, Row, Table, TableOptions, cell_text, read_table
from nosolink.data.tables.blocks import Block
from nosolink.data.tables.table import USUAL_COLUMNS
from nosolink.errors import NosolinkError
from nosolink.formats.detection import input_format

_ARTICLE_COLUMNS = ["article", "start", "end", "text"]
_ANNOTATE = "`nosolink annotate` finds diseases in running text"

Key = str | tuple[str, str]  # a row's mention, with its context if that has a column


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user says of an input; the rest is told from the file."""

    format: str | None = None
    column: str | None = None
    context_column: str | None = None
    context: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    quotes: Quotes | None = None

    @property
    def table(self) -> TableOptions:
        return TableOptions(self.encoding, self.delimiter, self.sheet, self.header_row, self.quotes)

    @property
    def tabular(self) -> bool:
        """Whether it says something that only a table has."""
        said = self.column, self.context_column, self.delimiter, self.header_row, self.quotes
        return any(value is not None for value in said)


@dataclass(frozen=True, slots=True)
class Mentions:
    """A table whose `column` holds mentions.

    Articles come as `records` instead of the table's rows, each with the cells that begin its rows.
    `files` are those of a folder.
    """

    format: str
    table: Table
    column: int = 0
    context_column: int | None = None
    context: str | None = None
    delimiter: str | None = None
    records: Iterator[tuple[list[str], Record]] | None = None
    files: list[Path] = field(default_factory=list)
    share_read: Callable[[], float | None] = lambda: None
    reviewed: bool = False  # whether a table of results says which of them are corrections
    id_column: int | None = None  # of the user's own terms
    running: ClassVar[bool] = False  # whether it is running text, with its mentions yet to be found

    def keys(self, rows: Block | list[Row]) -> tuple[list[Key], Ints]:
        """The distinct keys, and each row's place among them."""
        around = self.context_column
        if isinstance(rows, Block) and rows.is_text(self.column) and around is None:
            coded = rows.batch.column(self.column).fill_null("").dictionary_encode()
            return coded.dictionary.to_pylist(), np.array(coded.indices, np.int64)
        texts = _texts(rows, self.column)
        keys = texts if around is None else zip(texts, _texts(rows, around), strict=True)
        places: dict[Key, int] = {}
        codes = [places.setdefault(key, len(places)) for key in keys]
        return list(places), np.array(codes, np.int64)

    def pair(self, key: Key) -> tuple[str, str]:
        """A key's mention and context."""
        return (key, self.context or "") if isinstance(key, str) else key


def _texts(rows: Block | list[Row], column: int) -> Iterator[str]:
    cells = rows.values(column) if isinstance(rows, Block) else [row.cells[column] for row in rows]
    return map(cell_text, cells)


def given_mentions(texts: Sequence[str], context: str | None = None) -> Mentions:
    rows = (Row(number, [text]) for number, text in enumerate(texts, 1))
    return Mentions("arguments", Table("arguments", ["text"], rows, "mention"), context=context)


@contextmanager
def open_mentions(
    path: StrPath, options: ReadOptions, *, in_folder: bool = False
) -> Iterator[Mentions]:
    """Open a file, a folder of articles, or standard input for "-".

    Articles must mark some disease, though one file `in_folder` need not.
    """
    if Path(path).is_dir():
        check_options(options, "folder", path)
        yield _folder(Path(path), options.encoding)
        return
    with Source(path, options.encoding) as source:
        format_ = options.format or input_format(source, tabular=options.tabular)
        check_options(options, format_, source)
        if format_ == "pubmed":
            raise NosolinkError(f"{source}: PubMed's XML marks no spans; {_ANNOTATE}")
        if format_ in tables.READERS:
            mentions = table_column(source, format_, options)
        elif format_ in articles.READERS:
            if not in_folder:
                source.keep()
                _require_diseases(articles.READERS[format_](source), source)
            table = Table(source.name, _ARTICLE_COLUMNS, iter(()))
            records: Iterator[tuple[list[str], Record]]
            records = (([], record) for record in articles.READERS[format_](source))
            mentions = Mentions(format_, table, _ARTICLE_COLUMNS.index("text"), records=records)
        else:
            rows = (Row(n, [line.rstrip("\n")]) for n, line in enumerate(source.lines(), 1))
            mentions = Mentions(format_, Table(source.name, ["text"], rows))
        yield replace(mentions, context=options.context, share_read=source.share_read)


def check_options(options: ReadOptions, format_: str, name: object) -> None:
    """Refuse what would otherwise be ignored."""
    if (options.column or options.context_column) and format_ not in tables.READERS:
        raise NosolinkError(f"{name}: {format_} input has no columns to choose from")
    if options.context and format_ != "text":
        raise NosolinkError(
            f"{name}: --context is for plain mentions; tables take --context-column"
        )
    options.table.check(format_, name)


def _require_diseases(records: Iterator[Record], name: object) -> None:
    """Read as far as the first disease, so that articles with none fail before any is written."""
    types: set[str] = set()
    for record in records:
        if record.document.mentions:
            return
        types.update(annotation.type for annotation in record.document.annotations)
    others = f" (only {', '.join(map(repr, sorted(types)[:5]))})" if types else ""
    raise NosolinkError(
        f"{name}: no disease is annotated{others}; `link` needs marked spans, and {_ANNOTATE}"
    )


def table_column(
    source: Source, format_: str, options: ReadOptions, usual: Sequence[str] = USUAL_COLUMNS
) -> Mentions:
    """A table, with the column that was asked for, or else the only one with a `usual` name."""
    names = [options.column] if options.column else usual
    wanted = [names, [options.context_column]] if options.context_column else [names]
    table = read_table(source, format_, options.table, *wanted, guessed=not options.column)
    context = table.column(options.context_column) if options.context_column else None
    found = {column for column in map(table.find, names) if column is not None}
    column, *rivals = sorted(found - {context} or found)
    if rivals:
        either = " or ".join(repr(table.header[i]) for i in (column, *rivals))
        raise UnclearError(f"{source}: the mentions could be in {either}", "column")
    return Mentions(format_, table, column, context, delimiter=options.table.character)


def _folder(folder: Path, encoding: str | None) -> Mentions:
    paths, done = articles.article_files(folder, encoding), 0

    def records() -> Iterator[tuple[list[str], Record]]:
        nonlocal done
        for path in paths:
            with Source(path, encoding) as source:
                name = path.relative_to(folder).as_posix()
                yield from (([name], record) for record in articles.read_articles(source))
            done += 1

    _require_diseases((record for _, record in records()), folder)
    done = 0
    table = Table(str(folder), ["file", *_ARTICLE_COLUMNS], iter(()))
    mentions = Mentions("folder", table, table.column("text"), records=records(), files=paths)
    return replace(mentions, share_read=lambda: done / len(paths))
