"""Ways to find the vectors nearest to a query. A scan proposes rows; the index scores them."""

import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, Literal, get_args

import faiss
import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.errors import NosolinkError

Device = Literal["auto", "cpu", "cuda"]
Scan = Callable[[Floats, int], Ints]

GPU_DEPTH = 2048  # the largest k that FAISS searches on a GPU
_QUANTIZE_FROM = 4096  # fewer vectors than this are scanned exactly just as fast
_TORCH_SCORES = 2**28  # scores held on the card at a time


def store_vectors(vectors: Floats) -> Any:
    """A FAISS inner-product index of exact vectors and, if they are many, their 4-bit codes."""
    count, dimensions = vectors.shape
    if count < _QUANTIZE_FROM or dimensions % 2:
        store = faiss.IndexFlatIP(dimensions)
    else:
        pieces = dimensions // (2 if dimensions % 4 else 4)
        store = faiss.index_factory(dimensions, f"PQ{pieces}x4fs,RFlat", faiss.METRIC_INNER_PRODUCT)
        store.train(vectors[:: count // 1024])
    store.add(vectors)
    return store


def exact_part(store: Any) -> Any:
    """The flat index inside a store. It lives only as long as the store does."""
    return faiss.downcast_index(store.refine_index) if hasattr(store, "refine_index") else store


def as_array(store: Any) -> Floats:
    """A read-only view of a store's vectors. It lives only as long as the store does."""
    flat = exact_part(store)
    view: Floats = faiss.rev_swig_ptr(flat.get_xb(), flat.ntotal * flat.d).reshape(-1, flat.d)
    view.flags.writeable = False
    return view


def open_scan(store: Any, device: str, *, exact: bool = False, float16: bool = False) -> Scan:
    """The scan for a device. Only "cuda" may fall back on torch, since that import is slow."""
    if device not in get_args(Device):
        raise NosolinkError(f"unknown device {device!r}; choose auto, cpu or cuda")
    if device != "cpu" and faiss.get_num_gpus():
        return faiss_gpu_scan(store, float16=float16)
    if device != "cuda":
        return cpu_scan(store, exact=exact)
    if find_spec("torch"):
        import torch

        if torch.cuda.is_available():
            return torch_scan(store, "cuda", float16=float16)
    raise NosolinkError(
        "no usable GPU: cuda needs an NVIDIA card, and either faiss-gpu in place of faiss-cpu "
        "(`make gpu` installs it) or a CUDA build of torch"
    )


def cpu_scan(store: Any, *, exact: bool) -> Scan:
    quantized = not exact and hasattr(store, "base_index")
    searched = store.base_index if quantized else exact_part(store)
    return lambda queries, k: searched.search(queries, k)[1]


def faiss_gpu_scan(store: Any, *, float16: bool) -> Scan:
    """An exact flat index, copied to every GPU."""
    options = faiss.GpuMultipleClonerOptions()
    options.useFloat16 = float16
    on_gpu = faiss.index_cpu_to_all_gpus(exact_part(store), options)
    lock = threading.Lock()  # a GPU index is not safe even for two readers

    def scan(queries: Floats, k: int) -> Ints:
        with lock:
            rows: Ints = on_gpu.search(queries, k)[1]
        return rows

    return scan


def torch_scan(store: Any, device: str, *, float16: bool) -> Scan:
    """An exact scan as a matrix product."""
    import torch

    kind = torch.float16 if float16 else torch.float32
    vectors = torch.tensor(as_array(store), dtype=kind, device=device)

    def scan(queries: Floats, k: int) -> Ints:
        blocks = torch.from_numpy(queries).to(vectors).split(max(1, _TORCH_SCORES // len(vectors)))
        rows = torch.cat([(block @ vectors.T).topk(k).indices for block in blocks])
        return np.asarray(rows.cpu())

    return scan
