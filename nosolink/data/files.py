"""Reading text files, and writing files and folders whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nosolink.data.source import Source
from nosolink.data.source import StrPath as StrPath
from nosolink.errors import NosolinkError


def read_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a UTF-8 file, gzipped if its name says so, without line ends."""
    with Source(path) as source:
        for number, line in enumerate(source.lines(), 1):
            yield number, line.rstrip("\n")


@contextmanager
def staged(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path beside `path`; what is made there takes its place if all goes well.

    A file replaces a file. A folder never replaces one that holds anything.
    """
    target = Path(path).resolve()
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield scratch
        for written in (scratch, *scratch.rglob("*")):
            if written.is_file():
                with written.open("r+b") as file:
                    os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        scratch.unlink(missing_ok=True)


def require_free(folder: StrPath) -> None:
    """Refuse an output folder that already holds something."""
    path = Path(folder)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise NosolinkError(f"{folder} already exists; choose another output")
