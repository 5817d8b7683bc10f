"""Writers of results, one a format, and which of them an output calls for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

from nosolink.data import articles
from nosolink.data.files import open_output
from nosolink.data.source import is_gzipped, suffix_of
from nosolink.errors import NosolinkError
from nosolink.formats.detection import SUFFIXES
from nosolink.formats.mentions import Mentions
from nosolink.formats.writers.base import Writer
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
}
_SAME_FORMAT_WRITERS = {"xlsx": "workbook:WorkbookWriter"}
BINARY = ("xlsx", "xlsm", "parquet")
_EXPLAINING = ("table", "jsonl")
_DEFAULTS = {"arguments": "table", "text": "tsv", "folder": "tsv", "xlsx": "csv", "parquet": "csv"}


def output_format(
    input_format: str, output: Path | None, asked: str | None = None, *, explain: bool = False
) -> str:
    """The format asked for, else that of the output's extension, else the input's.

    With `explain`, it must be one that can hold an explanation.
    """
    if input_format == "xlsx" and output and suffix_of(output) == ".xlsm":
        asked = "xlsm" if asked in (None, "xlsx") else asked
    format_ = asked or (output and _by_name(output)) or _DEFAULTS.get(input_format, input_format)
    if explain and format_ not in _EXPLAINING:
        if asked or output:
            raise NosolinkError(
                f"{format_} has no place for --explain; give --format jsonl or table"
            )
        return "table"
    if format_ in articles.READERS and format_ != input_format:
        advice = "give a folder as --output, or " if input_format == "folder" else ""
        raise NosolinkError(
            f"{format_} output needs a {format_} file as input; {advice}write a table"
        )
    if format_ in BINARY and output and is_gzipped(output):
        raise NosolinkError(f"{output}: {format_} is compressed already; leave out .gz")
    return format_


def _by_name(output: Path) -> str | None:
    suffix = suffix_of(output)
    if ".sssom" in output.suffixes:
        return "sssom"
    if suffix in ("", ".txt", ".out"):
        return None
    if suffix == ".xlsm" or not (format_ := (SUFFIXES | articles.SUFFIXES).get(suffix)):
        raise NosolinkError(f"{output}: {suffix} names no format that is written; give --format")
    return format_


@contextmanager
def open_writer(
    format_: str, output: Path | None, mentions: Mentions, linker: Linker, top_k: int
) -> Iterator[Writer]:
    """A writer to a file, which appears only once it is whole, or to standard output."""
    writers = WRITERS | _SAME_FORMAT_WRITERS if format_ == mentions.format else WRITERS
    with open_output(output) as file:
        make = resolve_name(f"{__name__}.{writers[format_]}")
        writer: Writer = make(file, mentions, linker, top_k)
        writer.start()
        try:
            yield writer
            writer.finish()
        except BaseException:
            writer.abandon()
            raise
