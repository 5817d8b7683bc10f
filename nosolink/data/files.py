"""Reading text files, and writing files and folders whole or not at all."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from nosolink.data.source import Source, is_gzipped
from nosolink.data.source import StrPath as StrPath
from nosolink.errors import NosolinkError

_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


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
    scratch = target.with_name(f".{target.name}.{os.urandom(4).hex()}.partial")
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


@contextmanager
def open_output(path: StrPath | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that appears whole or not at all, gzipped if its name says so."""
    try:
        with _standard_output() if path is None else _file_output(Path(path)) as file:
            if path and is_gzipped(path):
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped:
                    yield cast(IO[bytes], zipped)
            else:
                yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise NosolinkError(f"could not write {path or 'the results'}: {reason}") from error


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    try:
        yield sys.stdout.buffer
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again, and complain, as it exits
        raise


@contextmanager
def _file_output(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not (_is_stored(path) and os.access(path, os.W_OK)):
        # A pipe or a device must not be replaced; a folder or a read-only file fails to open.
        with path.open("ab") as file:
            yield file
        return
    with staged(path) as scratch, scratch.open("xb") as file:
        if path.exists():
            shutil.copymode(path, scratch)  # a private file's successor is private all along
        yield file


def _is_stored(path: Path) -> bool:
    """Whether a path names a file. /dev/stdout names a stream, even one that leads to a file."""
    return path.is_file() and path.absolute().parent not in _STREAM_FOLDERS


def require_replaceable(path: Path | None, *, force: bool) -> None:
    """Refuse an output file that already holds something, unless forced."""
    if path and not force and _is_stored(path) and path.stat().st_size:
        raise NosolinkError(f"{path} already exists; --force replaces it")


def require_free(folder: StrPath) -> None:
    """Refuse an output folder that already holds something."""
    path = Path(folder)
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise NosolinkError(f"{folder} already exists; choose another output")
