"""An exact scan as a matrix product, for a card that FAISS was not built for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import numpy as np

from nosolink.arrays import Floats, Ints
from nosolink.errors import NosolinkError, first_line
from nosolink.indexer.vectors import as_array

_SCORES = 2**28  # scores held on the card at a time
_GROUP = 32


def torch_has_gpu() -> bool:
    if not find_spec("torch"):
        return False
    import torch

    return torch.cuda.is_available()


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # as when the card is full
        raise NosolinkError(f"the GPU failed: {first_line(error)}") from error


@_reported()
def torch_scan(store: Any, device: str, *, float16: bool) -> Callable[[Floats, int], Ints]:
    """The k best rows lie in the k groups with the best maxima, so only those are ranked."""
    import torch

    count, kind = store.ntotal, torch.float16 if float16 else torch.float32
    vectors = torch.tensor(as_array(store), dtype=kind, device=device)
    vectors = torch.nn.functional.pad(vectors, (0, 0, 0, -count % _GROUP))
    members = torch.arange(len(vectors), device=device).view(-1, _GROUP)

    def best(block: torch.Tensor, k: int) -> torch.Tensor:
        scores = block.to(vectors.device).to(kind) @ vectors.T
        scores[:, count:] = -torch.inf
        maxima = scores.unflatten(1, members.shape).amax(2)
        rows = members[maxima.topk(min(k, len(members)), sorted=False).indices].flatten(1)
        return rows.gather(1, scores.gather(1, rows).topk(k).indices)

    @_reported()
    def scan(queries: Floats, k: int) -> Ints:
        blocks = torch.from_numpy(queries).split(max(1, _SCORES // count))
        return np.asarray(torch.cat([best(block, k) for block in blocks]).cpu())

    return scan
