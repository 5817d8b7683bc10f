"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from nosolink.data.tables import Quotes
from nosolink.encoder.base import Pooling
from nosolink.indexer.scan import Device
from nosolink.search.map import BUILTIN_FOR


def reading(help_: str, *names: str, **options: Any) -> Any:
    return Option(*names, help=help_, rich_help_panel="Reading a file", **options)


IndexOption = Annotated[
    Path | None,
    Option("--index", help="An index folder.", show_default="the built-in vocabulary"),
]
ToOption = Annotated[
    str | None,
    Option(
        "--to",
        metavar="PREFIX",
        help=f"The id space of the answers: {', '.join(BUILTIN_FOR)}, or any that --index has.",
    ),
]
CorrectionsOption = Annotated[
    Path | None,
    Option(
        "--corrections",
        metavar="FILE",
        help="A table of mention and concept_id, or SSSOM, whose answers win over the linker's.",
    ),
]
RollUpOption = Annotated[
    list[str] | None,
    Option(
        "--roll-up",
        metavar="top|ID",
        help="Say whether each answer falls under this concept, or under which main branches. "
        "May be repeated.",
    ),
]
CorpusOption = Annotated[
    list[Path] | None,
    Option("--corpus", help="Annotated articles whose mentions are learned. May be repeated."),
]
DeviceOption = Annotated[Device, Option(help="Where to compute; auto takes a GPU if it can.")]
ForceOption = Annotated[bool, Option("--force", help="Replace an output file that exists.")]
PoolingOption = Annotated[
    Pooling | None,
    Option(help="A transformer's pooling.", show_default="its own, or mean"),
]
SeedOption = Annotated[int, Option(min=0, help="Seeds everything random.")]
VocabulariesArgument = Annotated[
    list[str],
    Argument(
        help='Vocabulary files, "builtin" or "mondo": the one to link to, then more synonyms.'
    ),
]
OutputOption = Annotated[
    Path | None, Option("--output", "-o", help="Write here, in the format of its extension.")
]
TopKOption = Annotated[int, Option(min=1, help="Candidates to show.")]
ThresholdOption = Annotated[
    float | None, Option(help="Abstain below this probability; 0 always answers.")
]
SingleOption = Annotated[bool, Option("--single", help="Never give several concepts.")]
ExplainOption = Annotated[
    bool, Option("--explain", help="Show each mention's route and its candidates' evidence.")
]
BranchOption = Annotated[
    list[str] | None, Option(metavar="ID", help="Only this concept and those below it.")
]
PrefixOption = Annotated[list[str] | None, Option(help="Only ids that start so, as OMIM.")]
ExactOption = Annotated[bool, Option("--exact", help="Scan the full vectors on a CPU.")]
Float16Option = Annotated[bool, Option("--float16", help="Halve the memory on a GPU.")]
SheetOption = Annotated[str | None, reading("The sheet of a workbook.")]
HeaderRowOption = Annotated[
    int | None, reading("The header's row, or 0 for none.", min=0, max=100_000)
]
QuotesOption = Annotated[Quotes | None, reading("Whether quotes enclose cells or are text.")]
DelimiterOption = Annotated[str | None, reading("Between cells; CSV output takes it too.")]
EncodingOption = Annotated[str | None, reading("The encoding.", show_default="UTF-8")]
CorrectionsSheetOption = Annotated[str | None, reading("The sheet that holds --corrections.")]
CorrectionsEncodingOption = Annotated[
    str | None, reading("The encoding of --corrections.", show_default="UTF-8")
]
FinderOption = Annotated[
    Path | None,
    Option("--finder", help="A folder from train-finder.", show_default="the shipped finder"),
]
