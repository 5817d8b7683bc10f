"""A FAISS index as a file, which Python opens.

Given a path, FAISS fails on Windows if it has a letter outside ASCII, and passes over a disk that
fills as the file is closed.
"""

from pathlib import Path
from typing import Any

import numpy as np

from nosolink.native import faiss


def write_store(store: Any, path: Path) -> None:
    with path.open("wb") as file:
        faiss.write_index(store, faiss.PyCallbackIOWriter(file.write, 2**23))


def read_store(path: Path) -> Any:
    """The vectors stay in the mapped file, so processes share them."""
    mapped = np.memmap(path, mode="r")
    store = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(mapped), mapped.size))
    store.referenced_objects = [mapped]  # FAISS's own way to keep alive what an index points into
    return store
