"""What the commands do alike with the files that they are given."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nosolink.data.files import require_replaceable
from nosolink.data.source import UnclearError
from nosolink.errors import NosolinkError
from nosolink.formats.writers import BINARY

_ADVICE = {
    "column": "; choose with --column NAME",
    "delimiter": "; choose with --delimiter",
    "encoding": ", or give --encoding: cp1252 for Excel's CSV, utf-16 for its Unicode text",
    "header": "; choose with --column NAME, or give --header-row 0 if there is no header",
    "header-row": ", or give --header-row N (0 if there is none) or --column NAME",
    "lines": "; split it, or give --lines if each line is a document",
    "open-quote": "; close it, or give --quotes text",
    "quotes": "; give --quotes cells for one cell, or --quotes text for rows",
    "input-format": "; give --column NAME, or --input-format text",
    "sheet": "; choose with --sheet NAME",
}
# For a table whose columns must have certain names.
_FIXED_ADVICE = _ADVICE | {"column": "", "header": "", "header-row": ", or give --header-row N"}


@contextmanager
def advising(*, fixed_columns: bool = False) -> Iterator[None]:
    """Name the option that would settle how a file is to be read."""
    try:
        yield
    except UnclearError as error:
        advice = _FIXED_ADVICE if fixed_columns else _ADVICE
        raise NosolinkError(f"{error}{advice[error.option]}") from error


def input_path(arguments: list[str], path: str | None, noun: str) -> str | None:
    """The file to read, or None where the input is the arguments."""
    if arguments in ([], ["-"]):
        if not arguments and not path and sys.stdin.isatty():
            raise NosolinkError(f"give {noun}, or a file with --input")
        return path or "-"
    if path:
        raise NosolinkError(f"give either {noun} or --input, not both")
    return None


def checked_output(
    output: Path | None, path: str | None, format_: str | None, *, force: bool
) -> Path | None:
    """The file to write, or None for standard output, if writing there does no harm."""
    output = None if output == Path("-") else output
    if path:
        _check_apart(path, output)
    require_replaceable(output, force=force)
    if format_ in BINARY and not output and sys.stdout.isatty():
        raise NosolinkError(f"{format_} cannot be shown on a terminal; give --output")
    return output


def is_watched(path: str | None, output: Path | None) -> bool:
    """Whether to show progress. Results on the terminal are their own sign of it."""
    return bool(path) and sys.stderr.isatty() and (bool(output) or not sys.stdout.isatty())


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
