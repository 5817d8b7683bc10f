"""FAISS, imported on first use, and its quarrel with torch on macOS.

There the wheels of both bring an OpenMP runtime, and a process that runs two may crash. So work
that needs only torch, as training does, must never import FAISS.
"""

import logging
import os
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

log = logging.getLogger(__name__)

_RIVALS = ("faiss", "torch")
_TRUCE = {"OMP_NUM_THREADS": "1", "KMP_DUPLICATE_LIB_OK": "TRUE"}


class _Faiss:
    def __getattr__(self, name: str) -> Any:
        return getattr(_import_faiss(), name)


faiss: Any = _Faiss()


@cache
def _import_faiss() -> ModuleType:
    warn_of_clash("faiss")
    return import_module("faiss")


def warn_of_clash(coming: str) -> None:
    """Call this before "faiss" or "torch" is first used, since a crash leaves no message."""
    if sys.platform == "darwin" and all(name == coming or name in sys.modules for name in _RIVALS):
        _warn()


@cache
def _warn() -> None:
    agreed = all(os.environ.get(name, "").upper() == value for name, value in _TRUCE.items())
    if not agreed and any(map(_brings_openmp, _RIVALS)):
        settings = " ".join(map("=".join, _TRUCE.items()))
        log.warning(
            "This process uses both FAISS and torch, whose OpenMP runtimes can crash it on macOS. "
            f"Install both from conda-forge, where they share one, or start it with {settings}."
        )


def _brings_openmp(package: str) -> bool:
    spec = find_spec(package)
    return bool(spec and spec.origin and any(Path(spec.origin).parent.glob("*/libomp.dylib")))


def _after_fork() -> None:
    """A child inherits OpenMP's record of its threads but not the threads, and waits for ever."""
    if "faiss" in sys.modules:
        faiss.omp_set_num_threads(1)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
