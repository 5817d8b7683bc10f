"""FAISS's GPU index, kept in a process of its own.

FAISS answers most of CUDA's errors by aborting: a full card, a driver that does not match, a fork,
even while it counts the cards. No check beforehand rules them out, so only a worker calls it.
"""

import os
import pickle
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.errors import NosolinkError
from nosolink.indexer.vectors import as_array
from nosolink.native import faiss

_PROGRAM = Path(__file__).with_name("gpu_worker.py")
_BLOCK = 1024  # queries sent at a time


class NoCardError(NosolinkError):
    """FAISS sees no GPU, which is no fault."""


def faiss_is_built_for_gpus() -> bool:
    return sys.platform == "linux" and "GPU" in faiss.get_compile_options()


class FaissGpu:
    """A store's exact vectors on the first card. Every failure is a `NosolinkError`.

    Each process that searches, a forked one too, starts a worker at its first search.
    """

    def __init__(self, store: Any, *, float16: bool) -> None:
        self._store, self._float16 = store, float16
        self._locks: dict[int, threading.Lock] = {}
        self._workers: dict[int, _Worker] = {}

    def search(self, queries: Floats, k: int) -> Ints:
        blocks = np.split(queries, range(_BLOCK, len(queries), _BLOCK))
        process = os.getpid()
        with self._locks.setdefault(process, threading.Lock()):
            # Only a worker that has answered is put back, so Ctrl-C leaves no stale reply.
            worker = self._workers.pop(process, None) or self._start()
            rows: Ints = worker.ask((len(blocks), k), *blocks)
            self._workers[process] = worker
        return rows

    def _start(self) -> "_Worker":
        try:
            worker = _Worker("float16" if self._float16 else "float32")
        except OSError as error:
            raise NosolinkError(f"the GPU's worker could not start: {error}") from error
        if not worker.ask(as_array(self._store)):
            worker.stop()
            raise NoCardError("FAISS sees no GPU")
        return worker


class _Worker:
    """A run of `gpu_worker.py`, which lasts no longer than this object."""

    def __init__(self, precision: str) -> None:
        with ExitStack() as files:
            self._log = files.enter_context(tempfile.TemporaryFile())
            self._socket, theirs = map(files.enter_context, socket.socketpair())
            self._socket.settimeout(None)
            theirs.settimeout(None)
            self._replies = files.enter_context(self._socket.makefile("rb"))
            self._process = subprocess.Popen(
                [sys.executable or "python3", "-P", _PROGRAM, precision],
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=True,  # Ctrl-C is for the caller to handle
            )
            theirs.close()
            self.stop = weakref.finalize(self, _stop, self._process, os.getpid(), files.pop_all())

    def ask(self, *messages: object) -> Any:
        """Send messages and get the reply. Whatever goes wrong stops the worker."""
        sink = SimpleNamespace(write=lambda data: self._socket.sendall(data, socket.MSG_NOSIGNAL))
        try:
            for message in messages:
                pickle.dump(message, sink, pickle.HIGHEST_PROTOCOL)
            return pickle.load(self._replies)
        except BaseException as error:
            ended = isinstance(error, ConnectionError | EOFError | pickle.UnpicklingError)
            cause = self._last_words()
            self.stop()
            if ended:
                raise NosolinkError(f"the GPU failed: {cause}") from None
            raise

    def _last_words(self) -> str:
        self._log.seek(0)
        last = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return last or "its worker was killed"


def _stop(process: subprocess.Popen[bytes], owner: int, files: ExitStack) -> None:
    with files:
        if os.getpid() == owner:  # and not a fork of it
            process.kill()
            process.wait()
