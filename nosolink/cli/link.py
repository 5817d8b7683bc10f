"""`nosolink link`."""

import logging
import os
import stat
import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from nosolink.cli.options import DeviceOption, ForceOption, IndexOption, RollUpOption, ToOption
from nosolink.cli.progress import progress_bar
from nosolink.data.files import require_replaceable
from nosolink.data.source import UnclearError, suffix_of
from nosolink.data.tables import Quotes
from nosolink.errors import NosolinkError
from nosolink.formats.detection import SUFFIXES
from nosolink.formats.folders import link_folder
from nosolink.formats.mentions import ReadOptions, given_mentions, open_mentions
from nosolink.formats.stream import Stream
from nosolink.formats.writers import BINARY, output_format
from nosolink.search import Linker
from nosolink.search.limits import excess

log = logging.getLogger(__name__)

InputFormat = Literal["text", "csv", "tsv", "xlsx", "parquet", "jsonl", "pubtator", "bioc"]
Format = Literal["table", "jsonl", "csv", "tsv", "xlsx", "parquet", "sssom", "pubtator", "bioc"]

_ADVICE = {
    "column": "; choose with --column NAME",
    "delimiter": "; choose with --delimiter",
    "encoding": ", or give --encoding (Excel on Windows saves cp1252 or utf-16)",
    "header": "; choose with --column NAME, or give --header-row 0 if there is no header",
    "header-row": ", or give --header-row N (0 if there is none) or --column NAME",
    "open-quote": "; close it, or give --quotes text",
    "quotes": "; give --quotes cells for one cell, or --quotes text for rows",
    "input-format": "; give --column NAME, or --input-format text",
    "sheet": "; choose with --sheet NAME",
}


def _reading(help_: str, *names: str, **options: Any) -> Any:
    return Option(*names, help=help_, rich_help_panel="Reading a file", **options)


def link(
    texts: Annotated[list[str] | None, Argument(metavar="MENTION", help="Disease names.")] = None,
    context: Annotated[str | None, Option(help="The text around the mentions.")] = None,
    input_: Annotated[
        str | None,
        Option(
            "--input", "-i", metavar="FILE", help="A file, a folder of articles, or - for stdin."
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write here, in the format of its extension.")
    ] = None,
    format_: Annotated[Format | None, Option("--format", help="How to write.")] = None,
    force: ForceOption = False,
    index: IndexOption = None,
    to: ToOption = None,
    roll_up: RollUpOption = None,
    top_k: Annotated[int, Option(min=1, help="Candidates to show.")] = 1,
    threshold: Annotated[
        float | None, Option(help="Abstain below this probability; 0 always answers.")
    ] = None,
    single: Annotated[bool, Option("--single", help="Never give several concepts.")] = False,
    explain: Annotated[
        bool, Option("--explain", help="Show each mention's route and its candidates' evidence.")
    ] = False,
    branch: Annotated[
        list[str] | None, Option(metavar="ID", help="Only this concept and those below it.")
    ] = None,
    prefix: Annotated[list[str] | None, Option(help="Only ids that start so, as OMIM.")] = None,
    device: DeviceOption = "auto",
    exact: Annotated[bool, Option("--exact", help="Scan the full vectors on a CPU.")] = False,
    float16: Annotated[bool, Option("--float16", help="Halve the memory on a GPU.")] = False,
    column: Annotated[str | None, _reading("The column that holds the mentions.")] = None,
    context_column: Annotated[str | None, _reading("The column with the text around them.")] = None,
    sheet: Annotated[str | None, _reading("The sheet of a workbook.")] = None,
    header_row: Annotated[
        int | None, _reading("The header's row, or 0 for none.", min=0, max=100_000)
    ] = None,
    quotes: Annotated[Quotes | None, _reading("Whether quotes enclose cells or are text.")] = None,
    delimiter: Annotated[str | None, _reading("Between cells; CSV output takes it too.")] = None,
    encoding: Annotated[str | None, _reading("The encoding.", show_default="UTF-8")] = None,
    input_format: Annotated[InputFormat | None, _reading("Where the name does not tell.")] = None,
) -> None:
    """Link disease names, given as arguments, in a file or on standard input, to concepts."""
    read_options = ReadOptions(
        input_format,
        column,
        context_column,
        context,
        encoding,
        delimiter,
        sheet,
        header_row,
        quotes,
    )
    path = _input(texts or [], input_, read_options)
    output = None if output == Path("-") else output
    if path:
        _check_apart(path, output)
    require_replaceable(output, force=force)
    if format_ in BINARY and not output and sys.stdout.isatty():
        raise NosolinkError(f"{format_} cannot be shown on a terminal; give --output")
    # Results on the terminal are their own sign of progress.
    watched = bool(path) and sys.stderr.isatty() and (bool(output) or not sys.stdout.isatty())
    try:
        given = nullcontext(given_mentions(texts or [], context))
        with open_mentions(path, read_options) if path else given as mentions:
            if mentions.format == "text" and not output and sys.stdout.isatty():
                format_ = format_ or "table"
            chosen = output_format(mentions.format, output, format_, explain=explain)
            linker = Linker.load(
                index, to=to, roll_up=roll_up, device=device, exact=exact, float16=float16
            )
            linker = linker.restrict(branch=branch, prefix=prefix)
            with progress_bar(watched) as on_batch:
                stream = Stream(linker, top_k, threshold, single, explain, on_batch)
                if path and mentions.files and output and not (output.suffix or format_):
                    link_folder(stream, Path(path), mentions.files, output, read_options)
                else:
                    stream.write(mentions, output, chosen)
    except UnclearError as error:
        raise NosolinkError(f"{error}{_ADVICE[error.option]}") from error
    if path:
        for line in stream.tally.summary():
            log.info(line)


def _input(texts: list[str], path: str | None, read_options: ReadOptions) -> str | None:
    """The file to read, or None where the mentions are arguments."""
    if texts in ([], ["-"]):
        if not texts and not path and sys.stdin.isatty():
            raise NosolinkError("give mentions, or a file with --input")
        return path or "-"
    if path:
        raise NosolinkError("give either mentions or --input, not both")
    for number, text in enumerate(texts, 1):
        if fault := excess(text, read_options.context or ""):
            raise NosolinkError(f"argument {number}: {fault}")
        if suffix_of(text) in (*SUFFIXES, ".txt", ".xml", ".pubtator"):
            raise NosolinkError(f"{text} looks like a file; to link what it holds, give --input")
    if read_options != ReadOptions(context=read_options.context):
        raise NosolinkError("the options for reading a file need --input")
    return None


def _check_apart(path: str, output: Path | None) -> None:
    with suppress(OSError):  # what does not exist is apart from everything
        read = os.fstat(0) if path == "-" else Path(path).stat()
        written = output.stat() if output else os.fstat(1)
        if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
            raise NosolinkError(
                f"{output or 'standard output'} is the input; choose another output"
            )
        if output and Path(path).resolve() in output.resolve().parents:
            raise NosolinkError(f"{output} is inside the input folder; choose another output")
