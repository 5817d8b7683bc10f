"""An input file, or standard input, opened once and read as bytes or as text."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Self, cast

from nosolink.errors import NosolinkError

StrPath = str | os.PathLike[str]


class UnclearError(NosolinkError):
    """A file that can be read once the user says more. A command that has `option` names it."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


def suffix_of(path: StrPath) -> str:
    """The extension that tells a file's format.

    >>> suffix_of("Patients.CSV.gz")
    '.csv'
    """
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def is_gzipped(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


class Source:
    """A file, gzipped if its name says so, or standard input for "-". UTF-8 unless told."""

    def __init__(self, path: StrPath, encoding: str | None = None) -> None:
        self.name = "standard input" if path == "-" else os.fspath(path)
        self.suffix = suffix_of(path)
        self.encoding = encoding
        try:
            "".encode(encoding or "utf-8")
            where = sys.stdin.fileno() if path == "-" else path
            self.file = open(where, "rb", closefd=path != "-")  # noqa: SIM115
        except LookupError as error:
            raise NosolinkError(f"{encoding} is not a known text encoding") from error
        except OSError as error:
            raise NosolinkError(f"{self.name}: {error.strerror}") from error
        self._start = self.file.tell() if self.file.seekable() else None
        if self._start is None and not self.file.isatty():
            # The outer buffer waits to be full, so `head` is the same however a pipe is fed.
            self.file = io.BufferedReader(cast(io.RawIOBase, self.file), 8192)

    def __str__(self) -> str:
        return self.name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.file.close()

    def keep(self) -> None:
        """Copy a pipe into a nameless file, for a reader that needs more than one pass."""
        if self._start is None:
            copy = tempfile.TemporaryFile()  # noqa: SIM115
            with self.file:
                shutil.copyfileobj(self.file, copy)
            self.file, self._start = cast(io.BufferedReader, copy), 0

    def share_read(self) -> float | None:
        """How far reading has come, from 0 to 1, unless this is a pipe."""
        if self._start is None:
            return None
        return self.file.tell() / max(os.fstat(self.file.fileno()).st_size, 1)

    def head(self) -> str:
        """The opening text, to tell the format by. A pipe gives up nothing of it."""
        with self.binary() as file:
            start = cast(io.BufferedReader, file).peek(4096)
        return start.decode(self.encoding or "utf-8", "replace").lstrip("\ufeff")

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """The bytes from their start."""
        if self._start is not None:
            self.file.seek(self._start)
        try:
            unzipped = (
                gzip.GzipFile(fileobj=self.file, mode="rb") if is_gzipped(self.name) else None
            )
            yield cast(IO[bytes], unzipped or self.file)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise NosolinkError(f"{self}: not a whole gzip file ({error})") from error

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The lines from their start, with their ends. `newline` is that of `open`."""
        with self._text(newline) as text:
            if first := text.readline().removeprefix("\ufeff"):
                yield first
            yield from iter(text.readline, "")

    def read(self, most: int) -> str:
        """The text with its own line ends, cut short if it is longer than `most` characters."""
        with self._text("") as text:
            return text.read(most + 1).removeprefix("\ufeff")[:most]

    @contextmanager
    def _text(self, newline: str | None) -> Iterator[IO[str]]:
        with self.binary() as file:
            text = io.TextIOWrapper(file, self.encoding or "utf-8", newline=newline)
            try:
                yield text
            except UnicodeError as error:
                message = f"{self}: not {self.encoding or 'UTF-8'} text; save it as UTF-8"
                raise UnclearError(message, "encoding") from error
            finally:
                if not file.closed:
                    text.detach()  # or it would close the file
