"""One contract for every scan that this machine can run. It needs no more of nosolink."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import faiss
import numpy as np
import pytest

from nosolink.arrays import unit
from nosolink.indexer import faiss_gpu, torch_scan
from nosolink.indexer import scan as scans
from nosolink.indexer.vectors import exact_part, store_vectors

FAISS_GPU = faiss.get_num_gpus() > 0
TORCH_GPU = torch_scan.torch_has_gpu()


def stand_in_scan(store, *, float16):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(faiss, "get_compile_options", lambda: "GPU")
        patch.setattr(faiss_gpu, "_PROGRAM", Path(__file__).with_name("stand_in_worker.py"))
        return scans.open_scan(store, "cuda", float16=float16)


def both_precisions(name, opener, usable, needs):
    skip = pytest.mark.skipif(not usable, reason=f"needs {needs}")
    return [
        pytest.param((partial(opener, float16=half), error), id=f"{name}-{bits}", marks=skip)
        for half, error, bits in [(False, 1e-5, 32), (True, 2e-3, 16)]
    ]


# Each scan, and how far its scores may be from the true ones. The codes promise the best row alone.
SCANS = [
    pytest.param((partial(scans.cpu_scan, exact=False), None), id="codes"),
    pytest.param((partial(scans.cpu_scan, exact=True), 1e-5), id="exact"),
    *both_precisions(
        "torch-cpu", partial(torch_scan.torch_scan, device="cpu"), find_spec("torch"), "torch"
    ),
    *both_precisions(
        "torch-gpu", partial(torch_scan.torch_scan, device="cuda"), TORCH_GPU, "CUDA torch"
    ),
    *both_precisions("faiss-gpu", scans.faiss_gpu_scan, FAISS_GPU, "faiss-gpu and a card"),
    *both_precisions("stand-in", stand_in_scan, sys.platform == "linux", "Linux"),
]


def near(vectors, rows, seed):
    noise = np.random.default_rng(seed).standard_normal((len(rows), vectors.shape[1]), np.float32)
    return unit(vectors[rows] + 0.4 * unit(noise))


@pytest.fixture(scope="module", params=[7, 5003])
def stored(request, tmp_path_factory):
    """Vectors, and their store mapped from a file, as an index folder's is."""
    vectors = unit(np.random.default_rng(0).standard_normal((request.param, 128), np.float32))
    path = str(tmp_path_factory.mktemp("scan") / "vectors.faiss")
    faiss.write_index(store_vectors(vectors), path)
    return vectors, faiss.read_index(path, faiss.IO_FLAG_MMAP_IFC)


@pytest.fixture(scope="module", params=SCANS)
def case(request, stored):
    (opener, error), (vectors, store) = request.param, stored
    targets = np.linspace(0, len(vectors) - 1, 50).astype(int)
    queries = near(vectors, targets, seed=1)
    return SimpleNamespace(
        scan=opener(store),
        error=error,
        vectors=vectors,
        targets=targets,
        queries=queries,
        k=min(40, len(vectors)),
    )


def test_the_codes_are_scanned_in_a_large_store_alone(stored, monkeypatch):
    vectors, store = stored
    searched = []
    monkeypatch.setattr(scans, "_search", lambda index, *_: searched.append(index))
    scans.cpu_scan(store, exact=False)(vectors[:1], 1)
    assert (searched[0].sa_code_size() == 128 // 8) == (len(vectors) > 5000)


def test_a_scan_finds_the_nearest_rows(case):
    rows = case.scan(case.queries, case.k)
    assert (rows == case.targets[:, None]).any(axis=1).all()
    if case.error:
        scores = case.queries @ case.vectors.T
        found = np.sort(np.take_along_axis(scores, rows, axis=1))
        assert found == pytest.approx(np.sort(scores)[:, -case.k :], abs=case.error)


@pytest.mark.parametrize("k", [1, 33, scans.GPU_DEPTH])
def test_a_scan_gives_k_distinct_rows_even_for_a_zero_query(case, k):
    k = min(k, len(case.vectors))
    queries = np.vstack([case.queries[:2], -case.queries[:1], 0 * case.queries[:1]])
    rows = case.scan(queries, k)
    assert (rows.shape, rows.dtype) == ((4, k), np.int64)
    assert all(len(set(row) & set(range(len(case.vectors)))) == k for row in rows.tolist())


def test_a_scan_takes_an_empty_batch(case):
    assert case.scan(case.queries[:0], 3).shape == (0, 3)


def test_a_scan_takes_a_batch_of_many_blocks(case):
    rows = case.scan(np.tile(case.queries, (200, 1)), case.k)
    assert (rows == np.tile(case.targets, 200)[:, None]).any(axis=1).all()


def test_rows_depend_on_neither_the_batch_nor_other_threads(case):
    together = case.scan(np.tile(case.queries, (10, 1)), case.k)[-len(case.queries) :]
    with ThreadPoolExecutor(4) as pool:
        alone = np.vstack(list(pool.map(lambda q: case.scan(q[None], case.k), case.queries)))
    if case.error:  # a matrix product may round near ties either way
        scores = case.queries @ case.vectors.T
        together, alone = (np.take_along_axis(scores, rows, axis=1) for rows in (together, alone))
    assert np.sort(alone) == pytest.approx(np.sort(together), abs=2 * (case.error or 0))


def test_the_torch_scan_joins_its_blocks(stored, monkeypatch):
    pytest.importorskip("torch")
    vectors, store = stored
    monkeypatch.setattr(torch_scan, "_SCORES", 3 * len(vectors))
    rows = torch_scan.torch_scan(store, "cpu", float16=False)(vectors[:7], 1)
    assert rows.ravel().tolist() == list(range(7))


def test_rescoring_is_exact(stored):
    vectors, store = stored
    rows = np.array([[6, 0], [2, 2]])
    expected = np.take_along_axis(vectors[:2] @ vectors.T, rows, axis=1)
    scores = scans.rescore(exact_part(store), vectors[:2], rows)
    assert scores == pytest.approx(expected, abs=1e-6)


def test_a_scan_leaves_the_callers_thread_count_alone(stored):
    vectors, store = stored

    def count_after_a_scan():
        faiss.omp_set_num_threads(3)
        scans.cpu_scan(store, exact=False)(vectors[:1], 1)
        return faiss.omp_get_max_threads()

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(count_after_a_scan).result() == 3


FORK = """
import multiprocessing, numpy
from nosolink.indexer.scan import cpu_scan
from nosolink.indexer.vectors import exact_part, store_vectors

vectors = numpy.random.default_rng(0).random((5000, 16), numpy.float32)
scan = cpu_scan(store_vectors(vectors), exact=False)
scan(vectors, 5)
child = multiprocessing.get_context("fork").Process(target=scan, args=(vectors, 5))
child.start()
child.join(30)
print(child.exitcode)
child.kill()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
def test_a_forked_worker_can_scan_after_its_parent_used_threads():
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    command = [sys.executable, "-P", "-c", FORK]
    assert subprocess.check_output(command, env=environment).strip() == b"0"
