"""An input file, or standard input, opened once and read as bytes or as text."""

import codecs
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Self, cast

from nosolink.errors import NosolinkError

StrPath = str | os.PathLike[str]

LINE_LIMIT = 16_000_000  # characters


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

    def __init__(self, path: StrPath, encoding: str | None = None, *, name: str = "") -> None:
        self.name = name or ("standard input" if path == "-" else os.fspath(path))
        self.suffix = suffix_of(name or path)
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

    def head(self, *, strict: bool = False) -> str:
        """The opening text, to tell the format by. A pipe gives up nothing of it.

        Unless `strict`, bytes that are no such text are no error.
        """
        with self.binary() as file:
            start = cast(io.BufferedReader, file).peek(4096)
        if not strict:
            return start.decode(self.encoding or "utf-8", "replace").lstrip("\ufeff")
        with self._decoding():
            decoder = codecs.getincrementaldecoder(self.encoding or "utf-8")()
            return _opening(decoder.decode(start))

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

    def blocks(self, newline: str | None = None, size: int = 2**16) -> Iterator[str]:
        """The text from its start, in pieces of whole lines. `newline` is that of `open`."""
        with self.text(newline) as text:
            block = text.read(size)
            more, block = len(block) == size, _opening(block)
            while more:
                rest = text.readline(LINE_LIMIT + 1)
                if len(rest) > LINE_LIMIT:
                    limit = f"the limit of {LINE_LIMIT:,} characters"
                    raise NosolinkError(f"{self}: a line is over {limit}")
                yield block + rest
                block = text.read(size)
                more = len(block) == size  # or a terminal would be asked for its end twice
            if block:
                yield block

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The lines from their start, with their ends."""
        return chain.from_iterable(map(lines_of, self.blocks(newline)))

    def read(self, most: int | None = None) -> str:
        """The text with its own line ends, cut short if it is longer than `most` characters."""
        with self.text() as text:
            return _opening(text.read(-1 if most is None else most + 1))[:most]

    @contextmanager
    def text(self, newline: str | None = "") -> Iterator[IO[str]]:
        """The text from its start, with any byte-order mark."""
        with self.binary() as file, self._decoding():
            text = io.TextIOWrapper(file, self.encoding or "utf-8", newline=newline)
            try:
                yield text
            finally:
                if not file.closed:
                    text.detach()  # or it would close the file

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            message = f"{self}: not {self.encoding or 'UTF-8'} text; save it as UTF-8"
            raise UnclearError(message, "encoding") from error


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed or the like ends none."""
    return io.StringIO(text, newline="").readlines()


def _opening(text: str) -> str:
    """A file's first text, less its byte-order mark. UTF-16 can pass for text full of NULs."""
    if 4 * text.count("\0") > len(text):
        raise UnicodeError
    return text.removeprefix("\ufeff")
