"""The program that holds FAISS's GPU index for `faiss_gpu.py`. It imports nothing of nosolink.

Its standard input is a socket, on which pickles go both ways. It ends when that is closed.
"""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

_TILE_BYTES = 2 * 512 * 4  # for each vector, FAISS holds two tiles of 512 float32 scores
_SPARE_BYTES = 2**25  # for a block of queries and its results


def on_gpu(vectors: Any, *, float16: bool) -> Any:
    """A flat index on the first card, or None if there is no card."""
    import faiss

    if not faiss.get_num_gpus():
        return None
    resources = faiss.StandardGpuResources()
    resources.setTempMemory(_TILE_BYTES * len(vectors) + _SPARE_BYTES)  # FAISS caps it at 1.5 GiB
    resources.setPinnedMemory(0)  # it serves only batches far larger than a block
    config = faiss.GpuIndexFlatConfig()
    config.useFloat16 = float16
    index = faiss.GpuIndexFlatIP(resources, vectors.shape[1], config)
    index.add(vectors)
    index.search(vectors[:1], 1)  # a build with no kernels for this card fails only here
    return index


def main() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort leaves no file behind
    with (
        open(0, "rb", closefd=False) as requests,
        open(0, "wb", closefd=False) as replies,
        ThreadPoolExecutor(1) as card,  # one block is searched while the next is read
    ):
        receive = partial(pickle.load, requests)

        def reply(value: object) -> None:
            pickle.dump(value, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()

        index = on_gpu(receive(), float16=sys.argv[1] == "float16")
        reply(index is not None)
        while requests.peek(1):
            blocks, k = receive()
            searches = [card.submit(index.search, receive(), k) for _ in range(blocks)]
            reply(np.concatenate([search.result()[1] for search in searches]))


if __name__ == "__main__":
    main()
