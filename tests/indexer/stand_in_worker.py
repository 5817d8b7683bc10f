"""The GPU's worker, with a CPU index in the card's place. It says nothing about FAISS's kernels.

FAULT names a step and how it fails, as in "add:abort". A "search" is one of several queries.
"""

import os
import sys
import time
from types import SimpleNamespace

import faiss
import numpy as np

from nosolink.indexer import gpu_worker

STEP, _, FAULT = os.environ.get("FAULT", "").partition(":")


def reach(step):
    if step == STEP and FAULT == "abort":
        print("Faiss assertion failed; CUDA error 2 out of memory", file=sys.stderr, flush=True)
        os.abort()
    if step == STEP and FAULT == "raise":
        raise RuntimeError("alloc fail (cudaMalloc error out of memory [2])\n")
    if step == STEP and FAULT == "dawdle":
        time.sleep(60)


class Index:
    def __init__(self, _, dimensions, config):
        self.kind = np.float16 if config.useFloat16 else np.float32
        self.flat = faiss.IndexFlatIP(dimensions)

    def add(self, vectors):
        reach("add")
        self.flat.add(vectors.astype(self.kind))

    def search(self, queries, k):
        assert k <= 2048
        if len(queries) > 1:
            reach("search")
        return self.flat.search(queries.astype(self.kind), k)


if __name__ == "__main__":
    faiss.get_num_gpus = lambda: reach("count") or int(FAULT != "none")
    faiss.StandardGpuResources = lambda: SimpleNamespace(setTempMemory=int, setPinnedMemory=int)
    faiss.GpuIndexFlatConfig = SimpleNamespace
    faiss.GpuIndexFlatIP = Index
    gpu_worker.main()
