"""Ways to find the vectors nearest to a query. A scan proposes rows; the index scores them.

A scan gives each query k distinct rows, for any k up to `GPU_DEPTH` and the number of vectors.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, Literal, get_args

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.errors import NosolinkError
from nosolink.indexer.vectors import as_array, exact_part
from nosolink.native import faiss

Device = Literal["auto", "cpu", "cuda"]
Scan = Callable[[Floats, int], Ints]

GPU_DEPTH = 2048  # the largest k that FAISS searches on a GPU
_SHARE_FROM = 2**21  # pairs of vectors, or a millisecond or two of scanning
_RESCORE_COST = 100  # codes scanned in the time that one exact vector is fetched
_TORCH_SCORES = 2**28  # scores held on the card at a time
_TORCH_GROUP = 32


@contextmanager
def _threads_for(pairs: int) -> Iterator[None]:
    """Keep a small job on this thread: on a busy machine, waking others takes far longer."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(threads if pairs >= _SHARE_FROM else 1)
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
    try:
        if device != "cpu" and faiss.get_num_gpus():
            return faiss_gpu_scan(store, float16=float16)
        if device == "cuda" and torch_has_gpu():
            return torch_scan(store, "cuda", float16=float16)
    except RuntimeError as error:  # as when the card is full
        if device == "cuda":
            cause = " ".join(str(error).split())
            raise NosolinkError(f"the GPU could not take the index: {cause}") from error
    if device == "cuda":
        raise NosolinkError(
            "no usable GPU: cuda needs an NVIDIA card, and either faiss-gpu in place of faiss-cpu "
            "(`make gpu` installs it) or a CUDA build of torch"
        )
    return cpu_scan(store, exact=exact)


def torch_has_gpu() -> bool:
    if not find_spec("torch"):
        return False
    import torch

    return torch.cuda.is_available()


def cpu_scan(store: Any, *, exact: bool) -> Scan:
    """Every vector's 4-bit code, or with `exact` the vector itself."""
    quantized = not exact and hasattr(store, "base_index")
    searched = store.base_index if quantized else exact_part(store)

    def scan(queries: Floats, k: int) -> Ints:
        with _threads_for(len(queries) * store.ntotal):
            return _search(searched, queries, k)

    return scan


def faiss_gpu_scan(store: Any, *, float16: bool) -> Scan:
    """An exact flat index, copied to every GPU."""
    options = faiss.GpuMultipleClonerOptions()
    options.useFloat16 = float16
    on_gpu = faiss.index_cpu_to_all_gpus(exact_part(store), options)
    lock = threading.Lock()  # a GPU index is not safe even for two readers

    def scan(queries: Floats, k: int) -> Ints:
        with lock:
            return _search(on_gpu, queries, k)

    return scan


def _search(index: Any, queries: Floats, k: int) -> Ints:
    """FAISS pads with -1 when it cannot rank, as for a zero query, which is as near to any row."""
    rows: Ints = index.search(queries, k)[1]
    rows[rows[:, -1] < 0] = np.arange(k)
    return rows


def torch_scan(store: Any, device: str, *, float16: bool) -> Scan:
    """An exact scan as a matrix product.

    The k best rows lie in the k groups with the best maxima, so only those groups are ranked.
    """
    import torch

    count, kind = store.ntotal, torch.float16 if float16 else torch.float32
    vectors = torch.tensor(as_array(store), dtype=kind, device=device)
    vectors = torch.nn.functional.pad(vectors, (0, 0, 0, -count % _TORCH_GROUP))
    members = torch.arange(len(vectors), device=device).view(-1, _TORCH_GROUP)

    def best(block: torch.Tensor, k: int) -> torch.Tensor:
        scores = block.to(vectors.device).to(kind) @ vectors.T
        scores[:, count:] = -torch.inf
        maxima = scores.unflatten(1, members.shape).amax(2)
        rows = members[maxima.topk(min(k, len(members)), sorted=False).indices].flatten(1)
        return rows.gather(1, scores.gather(1, rows).topk(k).indices)

    def scan(queries: Floats, k: int) -> Ints:
        blocks = torch.from_numpy(queries).split(max(1, _TORCH_SCORES // count))
        return np.asarray(torch.cat([best(block, k) for block in blocks]).cpu())

    return scan
