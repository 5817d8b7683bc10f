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

from nosolink.cli.commands import Commands
from nosolink.errors import NosolinkError

app = typer.Typer(
    cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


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
