"""The `nosolink` command. Each subcommand parses, calls the library, and prints."""

import gc
import logging
import os
import signal
import sys
import warnings
from importlib.metadata import version
from typing import Annotated

import typer

from nosolink.cli.add import add
from nosolink.cli.annotate import annotate
from nosolink.cli.build import build
from nosolink.cli.evaluate import evaluate
from nosolink.cli.info import info
from nosolink.cli.link import link
from nosolink.cli.recheck import recheck
from nosolink.cli.serve import serve
from nosolink.cli.train import train
from nosolink.cli.train_finder import train_finder
from nosolink.cli.zero_shot import zero_shot
from nosolink.errors import NosolinkError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
_LINKING = (link, annotate, recheck, build, add, info)
for command in (*_LINKING, train, train_finder, evaluate, zero_shot, serve):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nosolink {version('nosolink')}")
        raise typer.Exit


@app.callback()
def nosolink(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Link disease names to concept ids: MeSH, OMIM, Mondo and others."""


def main() -> None:
    """Run the command. Bad input ends in one line on stderr and exit status 1."""
    log = logging.getLogger("nosolink")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    # Exiting by an exception lets half-written files be cleared away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(200_000)  # rows and names make no cycles, and looking for any is costly
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own frees late
    warnings.filterwarnings("ignore", module="openpyxl")  # about features that are not read
    try:
        app(prog_name="nosolink")
    except NosolinkError as error:
        sys.exit(f"nosolink: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"nosolink: {where}{error.strerror or error}")
