"""`nosolink annotate`."""

import logging
import os
import sys
from contextlib import nullcontext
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
    FinderOption,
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
from nosolink.formats.mentions import ReadOptions
from nosolink.formats.texts.inputs import given_texts, open_texts
from nosolink.formats.texts.outputs import text_output_format
from nosolink.formats.texts.stream import TextStream
from nosolink.search import Linker

log = logging.getLogger(__name__)

InputFormat = Literal[
    "text",
    "csv",
    "tsv",
    "xlsx",
    "xls",
    "ods",
    "parquet",
    "jsonl",
    "pubtator",
    "bioc",
    "biocjson",
    "pubmed",
]
Format = Literal[
    "table", "html", "jsonl", "csv", "tsv", "xlsx", "parquet", "pubtator", "bioc", "biocjson"
]


def annotate(
    arguments: Annotated[list[str] | None, Argument(metavar="TEXT", help="Running text.")] = None,
    input_: Annotated[
        str | None,
        Option("--input", "-i", metavar="FILE", help="A file, a folder, or - for stdin."),
    ] = None,
    output: OutputOption = None,
    format_: Annotated[
        Format | None, Option("--format", help="How to write; table is highlighted text.")
    ] = None,
    force: ForceOption = False,
    index: IndexOption = None,
    finder: FinderOption = None,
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
    lines: Annotated[bool, reading("Take each line as a document.", "--lines")] = False,
    column: Annotated[str | None, reading("The column that holds the texts.")] = None,
    id_column: Annotated[str | None, reading("Their ids, for PubTator or BioC output.")] = None,
    sheet: SheetOption = None,
    header_row: HeaderRowOption = None,
    quotes: QuotesOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
    input_format: Annotated[InputFormat | None, reading("Where the name does not tell.")] = None,
    corrections_sheet: CorrectionsSheetOption = None,
    corrections_encoding: CorrectionsEncodingOption = None,
) -> None:
    """Find the diseases in running text, link them, and say which of them the text denies."""
    if lines and input_format not in (None, "text"):
        raise NosolinkError(f"--lines is for plain text, not {input_format}")
    read_as = "lines" if lines else input_format
    read_options = ReadOptions(
        read_as, column, id_column, None, encoding, delimiter, sheet, header_row, quotes
    )
    path = input_path(arguments or [], input_, "texts")
    fixes = CorrectionsFile(corrections, corrections_encoding, corrections_sheet)
    if not path:
        fixes, read_options = fixes.taking(read_options)
        _check_arguments(arguments or [], read_options)
    output = checked_output(output, path, format_, force=force)
    if not output and sys.stdout.isatty():
        format_ = format_ or "table"
    given = nullcontext(given_texts(arguments or []))
    with advising(), open_texts(path, read_options) if path else given as texts:
        chosen = text_output_format(texts.format, output, format_, explain=explain)
        linker = Linker.load(
            index,
            finder=finder,
            to=to,
            roll_up=roll_up,
            device=device,
            exact=exact,
            float16=float16,
        )
        linker = fixes.laid_over(linker, output).restrict(branch=branch, prefix=prefix)
        with progress_bar(is_watched(path, output)) as on_batch:
            stream = TextStream(linker, top_k, threshold, single, explain, on_batch)
            if path and texts.files and output and not (output.suffix or format_):
                stream.write_folder(Path(path), texts.files, output, read_options)
            else:
                stream.write(texts, output, chosen)
    for line in stream.tally.summary():
        log.info(line)


def _check_arguments(texts: list[str], read_options: ReadOptions) -> None:
    for text in texts:
        named = (
            suffix_of(text) in (*SUFFIXES, ".txt", ".xml", ".pubtator", ".json") and " " not in text
        )
        if named or (os.path.exists(text) and ("." in text or os.sep in text)):  # noqa: PTH110
            raise NosolinkError(f"{text} looks like a file; to annotate it, give --input")
    if read_options != ReadOptions():
        raise NosolinkError("the options for reading a file need --input")
