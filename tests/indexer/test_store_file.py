"""FAISS reads and writes through files that Python has opened."""

import gc
import os
import sys

import faiss
import numpy as np
import pytest

from nosolink import Linker
from nosolink.indexer.store_file import read_store, write_store
from nosolink.indexer.vectors import QUANTIZE_FROM, as_array, store_vectors


@pytest.mark.parametrize("count", [10, QUANTIZE_FROM])
def test_a_store_is_mapped_and_outlives_its_file(tmp_path, count):
    vectors = np.random.default_rng(0).random((count, 128), np.float32)
    write_store(store_vectors(vectors), tmp_path / "vectors.faiss")
    store = read_store(tmp_path / "vectors.faiss")
    assert np.shares_memory(as_array(store), store.referenced_objects[0])
    if os.name == "posix":
        (tmp_path / "vectors.faiss").unlink()
    gc.collect()
    assert (as_array(store) == vectors).all()


def test_faiss_is_never_given_a_path(tiny, tmp_path, monkeypatch):
    for name in ("read_index", "write_index"):

        def without_paths(*arguments, real=getattr(faiss, name)):  # noqa: B008
            assert not any(isinstance(argument, str) for argument in arguments)
            return real(*arguments)

        monkeypatch.setattr(faiss, name, without_paths)
    tiny.save(folder := tmp_path / "Jürgen 山田" / "index")
    assert Linker.load(folder).link("ovarain cancer") == tiny.link("ovarain cancer")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_whose_name_is_not_utf_8(tiny, tmp_path):
    write_store(tiny.index.vectors.store, path := tmp_path / os.fsdecode(b"J\xfcrgen"))
    assert read_store(path).ntotal == len(tiny.index.vectors)
