"""Documents to annotate, whichever kind of input they come from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, NamedTuple

from nosolink.data import articles, tables
from nosolink.data.documents import Document, Passage, Record
from nosolink.data.pubmed import is_pubmed, read_pubmed
from nosolink.data.source import Source, StrPath, UnclearError
from nosolink.data.tables import Row, Table, cell_text, code_text
from nosolink.errors import NosolinkError
from nosolink.formats.detection import declared_format
from nosolink.formats.mentions import Mentions, ReadOptions, check_options, table_column
from nosolink.search.limits import CONTEXT_LIMIT

USUAL_COLUMNS = ("text", "abstract", "note", "notes", "criteria")
TOO_LONG = f"the text is over the limit of {CONTEXT_LIMIT:,} characters"
_TEXT_SUFFIXES = (".txt", ".text", ".md")


class Text(NamedTuple):
    """A document, the row that begins its results, and the record that it came as, if any."""

    document: Document
    row: Row
    where: str
    record: Record | None = None


@dataclass(frozen=True, slots=True)
class Texts(Mentions):
    """An input's documents. They come as `items`, instead of the table's rows."""

    items: Iterator[Text] = field(kw_only=True)
    running: ClassVar[bool] = True


def given_texts(texts: Sequence[str]) -> Texts:
    items = (_plain(str(n), text, f"argument {n}") for n, text in enumerate(texts, 1))
    return Texts("arguments", Table("arguments", ["document"], iter(())), items=items)


@contextmanager
def open_texts(path: StrPath, options: ReadOptions, *, in_folder: bool = False) -> Iterator[Texts]:
    """Open a file, a folder, or standard input for "-".

    A table's `context_column` names its documents. A text file that cannot be annotated is an
    error, but `in_folder` only a refused row.
    """
    if Path(path).is_dir():
        check_options(options, "folder", path)
        yield _folder(Path(path), options)
        return
    with Source(path, options.encoding) as source:
        format_ = _format(source, options)
        check_options(options, format_, source)
        if format_ in tables.READERS:
            yield _table(source, format_, options)
            return
        items = _items(source, format_)
        if format_ == "text" and not in_folder:
            items = iter([_whole(source)])
        table = Table(source.name, ["document"], iter(()))
        yield Texts(format_, table, share_read=source.share_read, items=items)


def _format(source: Source, options: ReadOptions) -> str:
    """Prose has commas and tabs, so it takes an extension or an option to make a table."""
    if format_ := options.format or declared_format(source):
        return format_
    tabbed = "\t" in source.head().strip().partition("\n")[0]
    return ("tsv" if tabbed else "csv") if options.tabular else "text"


def _items(source: Source, format_: str) -> Iterator[Text]:
    if format_ in articles.READERS:
        for record in articles.READERS[format_](source):
            yield _article(record.document, source)._replace(record=record)
    elif format_ == "pubmed":
        yield from (_article(document, source) for document in read_pubmed(source))
    elif format_ == "lines":
        for number, line in enumerate(source.lines(), 1):
            yield _plain(str(number), line.rstrip("\n"), f"{source}, line {number}")
    else:
        try:
            yield _whole(source)
        except NosolinkError as error:
            yield _plain(_name(source), "", source.name, str(error).removeprefix(f"{source}: "))


def _whole(source: Source) -> Text:
    text = source.read(CONTEXT_LIMIT + 1)
    if len(text) > CONTEXT_LIMIT:
        raise UnclearError(f"{source}: {TOO_LONG}", "lines")
    return _plain(_name(source), text, source.name)


def _name(source: Source) -> str:
    return Path(source.name.removesuffix(".gz")).stem


def _plain(id_: str, text: str, where: str, fault: str = "") -> Text:
    return Text(_document(id_, text), Row(0, [id_], fault), where)


def _document(id_: str, text: str) -> Document:
    return Document(id_, text, passages=(Passage(0, text),))


def _article(document: Document, source: Source) -> Text:
    return Text(document, Row(0, [document.id]), f"{source}, article {document.id}")


def _table(source: Source, format_: str, options: ReadOptions) -> Texts:
    found = table_column(source, format_, options, USUAL_COLUMNS)
    table, ids = found.table, found.context_column

    def text(number: int, row: Row) -> Text:
        id_ = str(number) if ids is None else code_text(row.cells[ids])
        return Text(
            _document(id_, cell_text(row.cells[found.column])), row, table.where(row.number)
        )

    items = (text(number, row) for number, row in enumerate(table.rows, 1))
    return Texts(
        format_, table, delimiter=found.delimiter, share_read=source.share_read, items=items
    )


def _folder(folder: Path, options: ReadOptions) -> Texts:
    def format_of(source: Source) -> str | None:
        format_ = "pubmed" if is_pubmed(source) else articles.article_format(source)
        return format_ or (options.format or "text" if source.suffix in _TEXT_SUFFIXES else None)

    if options.format in tables.READERS:
        raise NosolinkError(f"{folder}: tables are read one file at a time")
    kinds = ".txt, PubTator, BioC or PubMed"
    paths, done = articles.article_files(folder, options.encoding, format_of, kinds), 0

    def items() -> Iterator[Text]:
        nonlocal done
        for path in paths:
            name = path.relative_to(folder).as_posix()
            with Source(path, options.encoding) as source:
                for text in _items(source, format_of(source) or "text"):
                    yield text._replace(row=text.row._replace(cells=[name, *text.row.cells]))
            done += 1

    table = Table(str(folder), ["file", "document"], iter(()))
    return Texts("folder", table, files=paths, share_read=lambda: done / len(paths), items=items())
