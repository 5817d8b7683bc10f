"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from nosolink.encoder.base import Pooling
from nosolink.indexer.scan import Device
from nosolink.search.map import BUILTIN_FOR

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
    Option(help="A transformer's pooling; SapBERT wants cls.", show_default="its own, or mean"),
]
SeedOption = Annotated[int, Option(min=0, help="Seeds everything random.")]
VocabulariesArgument = Annotated[
    list[str],
    Argument(
        help='Vocabulary files, "builtin" or "mondo": the one to link to, then more synonyms.'
    ),
]
