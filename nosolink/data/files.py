"""Reading text files, and writing files and folders whole or not at all."""

import gzip
import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nosolink.errors import NosolinkError

StrPath = str | os.PathLike[str]


def read_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a UTF-8 file, gzipped if its name says so, without line ends."""
    opener = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                yield number, line.rstrip("\n")
    except UnicodeDecodeError as error:
        raise NosolinkError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise NosolinkError(f"{path}: not a whole gzip file ({error})") from error
    except OSError as error:
        raise NosolinkError(f"{path}: {error.strerror}") from error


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
