"""Choosing the reader for a file of annotated articles, and finding such files in a folder."""

import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from nosolink.data import bioc, bioc_json, pubtator
from nosolink.data.documents import Document, Record
from nosolink.data.source import Source, StrPath
from nosolink.errors import NosolinkError

log = logging.getLogger(__name__)

READERS: dict[str, Callable[[Source], Iterator[Record]]] = {
    "pubtator": pubtator.read_records,
    "bioc": bioc.read_records,
    "biocjson": bioc_json.read_records,
}
SUFFIXES = {".pubtator": "pubtator", ".xml": "bioc", ".bioc": "bioc", ".biocjson": "biocjson"}
_OPENINGS = {
    "bioc": re.compile(r"\A\s*+<(\?xml|!DOCTYPE collection|collection)"),
    "pubtator": re.compile(r"^[^\t|\n]++\|t\|", re.MULTILINE),
}


def article_format(source: Source) -> str | None:
    """The format by extension, or else by content: PubTator files are often named .txt."""
    if bioc_json.is_bioc_json(source):
        return "biocjson"
    if source.suffix in SUFFIXES:
        return SUFFIXES[source.suffix]
    head = source.head()
    return next((name for name, opening in _OPENINGS.items() if opening.search(head)), None)


def article_files(
    folder: Path,
    encoding: str | None = None,
    format_of: Callable[[Source], str | None] = article_format,
    kinds: str = "PubTator or BioC",
) -> list[Path]:
    """The files in and below a folder that have a format, by name. It warns of any others."""
    files, others = [], []
    for path in sorted(folder.rglob("*")):
        names = path.relative_to(folder).parts
        if path.is_file() and not any(name.startswith(".") for name in names):
            with Source(path, encoding) as source:
                if format_of(source):
                    files.append(path)
                else:
                    others.append(path.name)
    if not files:
        raise NosolinkError(f"{folder}: holds no {kinds} file")
    if others:
        some = ", ".join(others[:3]) + (f" and {len(others) - 3:,} more" if others[3:] else "")
        log.warning(f"{folder}: skipped {some}: not {kinds}")
    return files


def read_articles(source: Source) -> Iterator[Record]:
    return READERS[article_format(source) or "pubtator"](source)


def read_documents(path: StrPath) -> Iterator[Document]:
    """The articles of a PubTator or BioC file, or of a folder of them."""
    for file in article_files(Path(path)) if Path(path).is_dir() else [path]:
        with Source(file) as source:
            yield from map(_corpus_document, read_articles(source))


def _corpus_document(record: Record) -> Document:
    record = record.record if isinstance(record, bioc_json.BioCJsonRecord) else record
    return bioc.corpus_document(record) if isinstance(record, bioc.BioCRecord) else record.document
