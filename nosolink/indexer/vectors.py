"""The store: a FAISS inner-product index of exact vectors and, if they are many, 4-bit codes."""

from collections.abc import Callable
from typing import Any

import faiss
import numpy as np

from nosolink.arrays import Floats

_QUANTIZE_FROM = 4096  # fewer vectors than this are scanned exactly just as fast
_BLOCK = 8192  # vectors made at a time, so that only the store ever holds them all


def store_vectors(items: Any, vectors_of: Callable[[Any], Floats] = np.asarray) -> Any:
    """A store of an array's rows, or of what `vectors_of` makes of slices of the items."""
    count, dimensions = len(items), vectors_of(items[:1]).shape[1]
    # The codes of short vectors are too coarse to keep the best name.
    if count < _QUANTIZE_FROM or dimensions < 128 or dimensions % 2:
        store = faiss.IndexFlatIP(dimensions)
    else:
        pieces = dimensions // (2 if dimensions % 4 else 4)
        store = faiss.index_factory(dimensions, f"PQ{pieces}x4fs,RFlat", faiss.METRIC_INNER_PRODUCT)
    _reserve(exact_part(store), count)
    if not store.is_trained:
        store.train(vectors_of(items[:: count // 1024]))
    for start in range(0, count, _BLOCK):
        store.add(vectors_of(items[start : start + _BLOCK]))
    return store


def appended(store: Any, vectors: Floats) -> Any:
    """A copy with more vectors, since a store may be mapped from a file, and be in use."""
    if isinstance(store, faiss.IndexFlat) or len(vectors) > store.ntotal:
        return store_vectors(np.concatenate([as_array(store), vectors]))
    flat = faiss.IndexFlatIP(store.d)
    _reserve(flat, store.ntotal + len(vectors))
    flat.add(as_array(store))
    codes = faiss.deserialize_index(faiss.serialize_index(store.base_index))  # stay as trained
    copy = faiss.IndexRefine(codes, flat)
    copy.add(vectors)
    return copy


def _reserve(flat: Any, count: int) -> None:
    """Make room in an empty flat index, which would otherwise move each time that it grows."""
    flat.codes.resize(count * flat.code_size)
    flat.codes.resize(0)


def exact_part(store: Any) -> Any:
    """The flat index inside a store. It lives only as long as the store does."""
    return faiss.downcast_index(store.refine_index) if hasattr(store, "refine_index") else store


def as_array(store: Any) -> Floats:
    """A read-only view of a store's vectors. It lives only as long as the store does."""
    flat = exact_part(store)
    view: Floats = faiss.rev_swig_ptr(flat.get_xb(), flat.ntotal * flat.d).reshape(-1, flat.d)
    view.flags.writeable = False
    return view
