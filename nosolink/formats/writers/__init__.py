"""Writers of results, one a format, and which of them an output calls for."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import IO

from nosolink.data import articles, tables
from nosolink.data.files import open_output
from nosolink.data.source import is_gzipped, suffix_of
from nosolink.errors import NosolinkError
from nosolink.formats.detection import SUFFIXES
from nosolink.formats.mentions import Mentions
from nosolink.formats.writers.base import Output, Writer
from nosolink.search import Linker

# By name, so that only the one in use is imported.
WRITERS = {
    "table": "readable:ReadableWriter",
    "jsonl": "jsonl:JsonlWriter",
    "csv": "delimited:CsvWriter",
    "tsv": "delimited:TsvWriter",
    "xlsx": "xlsx:XlsxWriter",
    "xlsm": "workbook:MacroWorkbookWriter",
    "parquet": "parquet:ParquetWriter",
    "sssom": "sssom:SssomWriter",
    "pubtator": "records:RecordWriter",
    "bioc": "records:RecordWriter",
    "biocjson": "records:RecordWriter",
}
_SAME_FORMAT_WRITERS = {"xlsx": "workbook:WorkbookWriter"}
BINARY = ("xlsx", "xlsm", "parquet")
_EXPLAINING = ("table", "jsonl")
DEFAULTS = {"arguments": "table"} | dict.fromkeys((*tables.WORKBOOKS, "parquet"), "csv")
_DEFAULTS = DEFAULTS | {"text": "tsv", "folder": "tsv"}


def output_format(
    input_format: str, output: Path | None, asked: str | None = None, *, explain: bool = False
) -> str:
    """The format asked for, else that of the output's extension, else the input's.

    With `explain`, it must be one that can hold an explanation.
    """
    if input_format == "xlsx" and output and suffix_of(output) == ".xlsm":
        asked = "xlsm" if asked in (None, "xlsx") else asked
    format_ = (
        asked
        or (output and format_by_name(output, articles.SUFFIXES, input_format))
        or _DEFAULTS.get(input_format, input_format)
    )
    if explain:
        format_ = explaining(format_, chosen=bool(asked or output))
    if format_ in articles.READERS and format_ != input_format:
        advice = "give a folder as --output, or " if input_format == "folder" else ""
        raise NosolinkError(
            f"{format_} output needs a {format_} file as input; {advice}write a table"
        )
    check_compression(format_, output)
    return format_


def explaining(format_: str, *, chosen: bool) -> str:
    """A format that can hold explanations: this one, or `table` unless the user has `chosen`."""
    if format_ in _EXPLAINING:
        return format_
    if chosen:
        raise NosolinkError(f"{format_} has no place for --explain; give --format jsonl or table")
    return "table"


def check_compression(format_: str, output: Path | None) -> None:
    if format_ in BINARY and output and is_gzipped(output):
        raise NosolinkError(f"{output}: {format_} is compressed already; leave out .gz")


def format_by_name(output: Path, others: dict[str, str], input_format: str = "") -> str | None:
    """The format of a table's extension, or of one of these `others`."""
    suffix = suffix_of(output)
    if ".sssom" in output.suffixes:
        return "sssom"
    if suffix in ("", ".txt", ".out") or (suffix, input_format) == (".json", "biocjson"):
        return None
    format_ = (SUFFIXES | others).get(suffix)
    if suffix == ".xlsm" or format_ not in (*WRITERS, *others.values()):
        raise NosolinkError(f"{output}: {suffix} names no format that is written; give --format")
    return format_


def open_writer(
    format_: str, output: Path | None, mentions: Mentions, linker: Linker, top_k: int
) -> AbstractContextManager[Writer]:
    writers = WRITERS | _SAME_FORMAT_WRITERS if format_ == mentions.format else WRITERS
    make = resolve_name(f"{__name__}.{writers[format_]}")
    return writing(output, lambda file: make(file, mentions, linker, top_k))


@contextmanager
def writing[W: Output](output: Path | None, make: Callable[[IO[bytes]], W]) -> Iterator[W]:
    """A writer to a file, which appears only once it is whole, or to standard output."""
    with open_output(output) as file:
        writer = make(file)
        writer.start()
        try:
            yield writer
            writer.finish()
        except BaseException:
            writer.abandon()
            raise
