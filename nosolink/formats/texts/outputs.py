"""Writers of annotated documents, one a format, and which of them an output calls for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from nosolink.data import articles
from nosolink.errors import NosolinkError
from nosolink.formats.texts.inputs import Text, Texts
from nosolink.formats.writers import (
    DEFAULTS,
    check_compression,
    explaining,
    format_by_name,
    writing,
)
from nosolink.formats.writers.base import Output
from nosolink.search import Annotation, Linker

WRITERS = {
    "table": "highlight:HighlightWriter",
    "html": "page:PageWriter",
    "jsonl": "jsonl:DocumentWriter",
    "csv": "rows:CsvRows",
    "tsv": "rows:TsvRows",
    "xlsx": "rows:XlsxRows",
    "parquet": "rows:ParquetRows",
    "pubtator": "records:PubTatorWriter",
    "bioc": "records:BioCWriter",
    "biocjson": "records:BioCJsonWriter",
}
_SUFFIXES = articles.SUFFIXES | {".html": "html", ".htm": "html"}


class Annotated(NamedTuple):
    """A document, and what was found in it or why it was refused."""

    text: Text
    found: list[Annotation]
    fault: str

    def pieces(self) -> Iterator[tuple[str, Annotation | None]]:
        """The whole text in order: the mentions, and what stands between them."""
        text, done = self.text.document.text, 0
        for mention in self.found:
            yield text[done : mention.start], None
            yield text[mention.start : mention.end], mention
            done = mention.end
        yield text[done:], None


class TextWriter(Output, ABC):
    @abstractmethod
    def write(self, batch: list[Annotated]) -> None: ...


def text_output_format(
    input_format: str, output: Path | None, asked: str | None = None, *, explain: bool = False
) -> str:
    """The format asked for, else that of the output's extension, else the input's, else TSV."""
    own = input_format if input_format in WRITERS else "tsv"
    format_ = asked or (output and format_by_name(output, _SUFFIXES, input_format))
    format_ = format_ or DEFAULTS.get(input_format, own)
    if format_ not in WRITERS:
        raise NosolinkError(f"{output}: {format_} has no place for spans; write a table")
    if explain:
        format_ = explaining(format_, chosen=bool(asked or output))
    check_compression(format_, output)
    return format_


def open_text_writer(
    format_: str, output: Path | None, texts: Texts, linker: Linker, top_k: int
) -> AbstractContextManager[TextWriter]:
    make = resolve_name(f"{__package__}.{WRITERS[format_]}")
    return writing(output, lambda file: make(file, texts, linker, top_k))
