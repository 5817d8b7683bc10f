"""`nosolink link`."""

import logging
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from nosolink.cli.corrections import CorrectionsFile
from nosolink.cli.files import advising, checked_output, input_path, is_watched
from nosolink.cli.options import (
    BranchOption,
    CorrectionsEncodingOption,
    CorrectionsOption,
    CorrectionsSheetOption,
    DelimiterOption,
    DeviceOption,
    EncodingOption,
    ExactOption,
    ExplainOption,
    Float16Option,
    ForceOption,
    HeaderRowOption,
    IndexOption,
    OutputOption,
    PrefixOption,
    QuotesOption,
    RollUpOption,
    SheetOption,
    SingleOption,
    ThresholdOption,
    ToOption,
    TopKOption,
    reading,
)
from nosolink.cli.progress import progress_bar
from nosolink.data.source import suffix_of
from nosolink.errors import NosolinkError
from nosolink.formats.detection import SUFFIXES
from nosolink.formats.folders import link_folder
from nosolink.formats.mentions import ReadOptions, given_mentions, open_mentions
from nosolink.formats.stream import Stream
from nosolink.formats.writers import output_format
from nosolink.search import Linker
from nosolink.search.limits import excess

log = logging.getLogger(__name__)

InputFormat = Literal[
    "text", "csv", "tsv", "xlsx", "xls", "ods", "parquet", "jsonl", "pubtator", "bioc", "biocjson"
]
Format = Literal[
    "table", "jsonl", "csv", "tsv", "xlsx", "parquet", "sssom", "pubtator", "bioc", "biocjson"
]


def link(
    texts: Annotated[list[str] | None, Argument(metavar="MENTION", help="Disease names.")] = None,
    context: Annotated[str | None, Option(help="The text around the mentions.")] = None,
    input_: Annotated[
        str | None,
        Option(
            "--input", "-i", metavar="FILE", help="A file, a folder of articles, or - for stdin."
        ),
    ] = None,
    output: OutputOption = None,
    format_: Annotated[Format | None, Option("--format", help="How to write.")] = None,
    force: ForceOption = False,
    index: IndexOption = None,
    to: ToOption = None,
    corrections: CorrectionsOption = None,
    roll_up: RollUpOption = None,
    top_k: TopKOption = 1,
    threshold: ThresholdOption = None,
    single: SingleOption = False,
    explain: ExplainOption = False,
    branch: BranchOption = None,
    prefix: PrefixOption = None,
    device: DeviceOption = "auto",
    exact: ExactOption = False,
    float16: Float16Option = False,
    column: Annotated[str | None, reading("The column that holds the mentions.")] = None,
    context_column: Annotated[str | None, reading("The column with the text around them.")] = None,
    id_column: Annotated[str | None, reading("Your ids for them, for SSSOM output.")] = None,
    sheet: SheetOption = None,
    header_row: HeaderRowOption = None,
    quotes: QuotesOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
    input_format: Annotated[InputFormat | None, reading("Where the name does not tell.")] = None,
    corrections_sheet: CorrectionsSheetOption = None,
    corrections_encoding: CorrectionsEncodingOption = None,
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
    fixes = CorrectionsFile(corrections, corrections_encoding, corrections_sheet)
    if not (path := input_path(texts or [], input_, "mentions")):
        fixes, read_options = fixes.taking(read_options)
        _check_arguments(texts or [], read_options)
    output = checked_output(output, path, format_, force=force)
    with advising():
        given = nullcontext(given_mentions(texts or [], context))
        with open_mentions(path, read_options) if path else given as mentions:
            if mentions.format == "text" and not output and sys.stdout.isatty():
                format_ = format_ or "table"
            chosen = output_format(mentions.format, output, format_, explain=explain)
            if id_column:
                if chosen != "sssom":
                    raise NosolinkError("--id-column is for SSSOM output; tables keep all columns")
                mentions = replace(mentions, id_column=mentions.table.column(id_column))
            linker = Linker.load(
                index, to=to, roll_up=roll_up, device=device, exact=exact, float16=float16
            )
            linker = fixes.laid_over(linker, output).restrict(branch=branch, prefix=prefix)
            with progress_bar(is_watched(path, output)) as on_batch:
                stream = Stream(linker, top_k, threshold, single, explain, on_batch)
                if path and mentions.files and output and not (output.suffix or format_):
                    link_folder(stream, Path(path), mentions.files, output, read_options)
                else:
                    stream.write(mentions, output, chosen)
    if path:
        for line in stream.tally.summary():
            log.info(line)


def _check_arguments(texts: list[str], read_options: ReadOptions) -> None:
    for number, text in enumerate(texts, 1):
        if fault := excess(text, read_options.context or ""):
            raise NosolinkError(f"argument {number}: {fault}")
        if suffix_of(text) in (*SUFFIXES, ".txt", ".xml", ".pubtator", ".json"):
            raise NosolinkError(f"{text} looks like a file; to link what it holds, give --input")
    if read_options != ReadOptions(context=read_options.context):
        raise NosolinkError("the options for reading a file need --input")
