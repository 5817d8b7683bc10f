"""An index's vectors.

A *store* is a FAISS inner-product index of exact vectors and, if they are many, their 4-bit codes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.native import faiss

QUANTIZE_FROM = 4096  # fewer vectors than this are scanned exactly just as fast
_BLOCK = 8192  # vectors made at a time, so that only the store ever holds them all


@dataclass(frozen=True, eq=False)
class Vectors:
    """A `store`, and a few exact vectors `added` after it, so that an addition need not copy it."""

    store: Any
    added: Any

    @classmethod
    def of(cls, store: Any) -> Self:
        return cls(store, faiss.IndexFlatIP(store.d))

    def __len__(self) -> int:
        return int(self.store.ntotal + self.added.ntotal)

    def take(self, rows: Ints) -> Floats:
        vectors = as_array(self.store).take(rows, axis=0, mode="clip")
        if (late := rows >= self.store.ntotal).any():
            vectors[late] = as_array(self.added)[rows[late] - self.store.ntotal]
        return vectors

    def extended(self, vectors: Floats) -> Self:
        added = np.concatenate([self.added.reconstruct_n(), vectors])
        if len(added) >= QUANTIZE_FROM:
            return self.of(_appended(self.store, added))
        return type(self)(self.store, exact_store(added))

    def merged(self) -> Any:
        """One store of them all."""
        return _appended(self.store, as_array(self.added)) if self.added.ntotal else self.store


def exact_store(vectors: Floats) -> Any:
    store = faiss.IndexFlatIP(vectors.shape[1])
    store.add(vectors)
    return store


def store_vectors(items: Any, vectors_of: Callable[[Any], Floats] = np.asarray) -> Any:
    """A store of an array's rows, or of what `vectors_of` makes of slices of the items."""
    count, dimensions = len(items), vectors_of(items[:1]).shape[1]
    # The codes of short vectors are too coarse to keep the best name.
    if count < QUANTIZE_FROM or dimensions < 128 or dimensions % 2:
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


def _appended(store: Any, vectors: Floats) -> Any:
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
