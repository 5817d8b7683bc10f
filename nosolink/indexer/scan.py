"""Ways to find the vectors nearest to a query. A scan proposes rows; the index scores them.

A scan gives each query k distinct rows, for any k up to `GPU_DEPTH` and the number of vectors.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal, get_args

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.background import takes_turns
from nosolink.errors import NosolinkError
from nosolink.indexer.faiss_gpu import FaissGpu, NoCardError, faiss_is_built_for_gpus
from nosolink.indexer.torch_scan import torch_has_gpu, torch_scan
from nosolink.indexer.vectors import as_array, exact_part
from nosolink.native import faiss
from nosolink.scheduling import gpus_are_withheld

log = logging.getLogger(__name__)

Device = Literal["auto", "cpu", "cuda"]
Scan = Callable[[Floats, int], Ints]

GPU_DEPTH = 2048  # the largest k that FAISS searches on a GPU
_SHARE_FROM = 2**21  # pairs of vectors, or a millisecond or two of scanning
_RESCORE_COST = 100  # codes scanned in the time that one exact vector is fetched
_QUERY_BLOCKS = 0x2222  # in pairs, since FAISS's threes do not fit the registers of AVX2
_GPU_FROM = 4096  # fewer vectors than this are not worth a card


@contextmanager
def _threads_for(pairs: int) -> Iterator[None]:
    """Keep a small job on this thread: on a busy machine, waking others takes far longer."""
    threads = faiss.omp_get_max_threads()
    spare = max(1, threads - takes_turns())  # a core is left for the thread whose turn it is
    faiss.omp_set_num_threads(spare if pairs >= _SHARE_FROM else 1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)


def rescore(flat: Any, queries: Floats, rows: Ints) -> Floats:
    """The exact inner product of each query with each of its own rows of a flat index."""
    rows = np.ascontiguousarray(rows, np.int64)
    scores = np.empty(rows.shape, np.float32)
    count, width = rows.shape
    pointers = map(faiss.swig_ptr, (scores, rows))
    with _threads_for(rows.size * _RESCORE_COST):
        flat.compute_distance_subset(count, faiss.swig_ptr(queries), width, *pointers)
    return scores


def open_scan(store: Any, device: str, *, exact: bool = False, float16: bool = False) -> Scan:
    """The scan for a device. Only "cuda" may fall back on torch, since that import is slow."""
    if device not in get_args(Device):
        raise NosolinkError(f"unknown device {device!r}; choose auto, cpu or cuda")
    if device == "cuda":
        return _cuda_scan(store, float16=float16)
    on_cpu = cpu_scan(store, exact=exact)
    if device == "auto" and store.ntotal >= _GPU_FROM and faiss_is_built_for_gpus():
        return _while_it_works(faiss_gpu_scan(store, float16=float16), on_cpu)
    return on_cpu


def _cuda_scan(store: Any, *, float16: bool) -> Scan:
    if faiss_is_built_for_gpus():
        with suppress(NoCardError):
            scan = faiss_gpu_scan(store, float16=float16)
            scan(as_array(store)[:1], 1)  # if it is to fail, then before any work is done
            return scan
    if torch_has_gpu():
        return torch_scan(store, "cuda", float16=float16)
    raise NosolinkError(
        "no usable GPU: cuda needs an NVIDIA card, and either faiss-gpu in place of faiss-cpu "
        "(`make gpu` installs it) or a CUDA build of torch"
    )


def _while_it_works(on_gpu: Scan, on_cpu: Scan) -> Scan:
    """The card until its first failure, and the CPU from that batch on."""
    failed = False

    def scan(queries: Floats, k: int) -> Ints:
        nonlocal failed
        if not failed and not gpus_are_withheld():
            try:
                return on_gpu(queries, k)
            except NosolinkError as error:
                if not failed and not isinstance(error, NoCardError):
                    log.warning(f"Searching on the CPU, since {error}")
                failed = True
        return on_cpu(queries, k)

    return scan


def cpu_scan(store: Any, *, exact: bool) -> Scan:
    """Every vector's 4-bit code, or with `exact` the vector itself."""
    if exact or not hasattr(store, "base_index"):
        searched = exact_part(store)
    else:
        searched = faiss.downcast_index(store.base_index)
        searched.qbs = _QUERY_BLOCKS

    def scan(queries: Floats, k: int) -> Ints:
        with _threads_for(len(queries) * store.ntotal):
            return _search(searched, queries, k)

    return scan


def faiss_gpu_scan(store: Any, *, float16: bool) -> Scan:
    """An exact flat index, which goes to the card at the first scan."""
    index = FaissGpu(store, float16=float16)
    return lambda queries, k: _filled(index.search(queries, k))


def _search(index: Any, queries: Floats, k: int) -> Ints:
    return _filled(index.search(queries, k)[1])


def _filled(rows: Ints) -> Ints:
    """FAISS pads with -1 when it cannot rank, as for a zero query, which is as near to any row."""
    rows[rows[:, -1] < 0] = np.arange(rows.shape[1])
    return rows
