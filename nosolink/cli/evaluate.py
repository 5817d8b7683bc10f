"""`nosolink evaluate`."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from nosolink.cli.options import DeviceOption, IndexOption
from nosolink.data.corpora import read_corpus
from nosolink.search import Linker

if TYPE_CHECKING:
    from nosolink.eval.tables import Table

log = logging.getLogger(__name__)

FormatOption = Annotated[Literal["table", "json"], Option("--format", help="How to print.")]


def evaluate(
    test: Annotated[list[Path], Argument(metavar="CORPUS", help="Annotated test articles.")],
    index: IndexOption = None,
    threshold: Annotated[float, Option(help="Abstain below this probability.")] = 0.0,
    precision: Annotated[float, Option(help="Find the threshold for this precision.")] = 0.97,
    format_: FormatOption = "table",
    device: DeviceOption = "auto",
) -> None:
    """Score an index against annotated articles."""
    from nosolink import eval as scoring
    from nosolink.eval.tables import summary, tables

    documents = read_corpus(*test)
    linker = Linker.load(index, device=device)
    evaluation = scoring.evaluate(linker, documents, threshold=threshold, precision=precision)
    if format_ == "json":
        print(json.dumps(evaluation.to_dict(), indent=2))
    else:
        print_tables(summary(evaluation), tables(evaluation))
    for warning in evaluation.warnings:
        log.warning(f"Warning: {warning}")


def print_tables(heading: str, tables: Iterable["Table"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(highlight=False, markup=False)
    console.print(heading)
    for table in tables:
        figures = (Column(title, justify="right", overflow="fold") for title in table.header[1:])
        drawn = Table(
            table.header[0],
            *figures,
            box=box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
            collapse_padding=True,
        )
        for row in table.rows:
            drawn.add_row(*row)
        console.print("", drawn)
