"""Each scan on the card: its speed, and how near it comes to the true top 10."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from benchmarks.figures import hardware, publish, table
from benchmarks.timing import K, latency, rate
from nosolink.arrays import Floats, Ints
from nosolink.indexer.faiss_gpu import faiss_is_built_for_gpus
from nosolink.indexer.scan import Scan, faiss_gpu_scan
from nosolink.indexer.torch_scan import torch_has_gpu, torch_scan
from nosolink.indexer.vectors import exact_store

BATCH = 512  # as many as a linker sends at a time
TIE = 1e-6  # scores this close are equal in float32
HEADER = [
    "Scan",
    "Queries a second",
    f"In batches of {BATCH}",
    "One query, ms",
    f"True top {K}",
    "Worst miss in score",
]


def gpu_scans(store: Any) -> Iterator[tuple[str, Scan]]:
    for bits in (32, 16):
        if faiss_is_built_for_gpus():
            yield f"FAISS, float{bits}", faiss_gpu_scan(store, float16=bits == 16)
        if torch_has_gpu():
            yield f"torch, float{bits}", torch_scan(store, "cuda", float16=bits == 16)


def true_scores(names: Floats, queries: Floats, rows: Ints | None = None) -> Floats:
    """Each query's scores in float64, in order: of the rows given, or else of its best."""
    names = names.astype(np.float64)

    def of_block(start: int) -> Floats:
        some = slice(start, start + BATCH)
        block = queries[some].astype(np.float64)
        if rows is None:
            scores: Floats = np.partition(block @ names.T, -K)[:, -K:]
        else:
            scores = np.einsum("qd,qkd->qk", block, names[rows[some]])
        return np.sort(scores)

    with ThreadPoolExecutor(4) as pool:
        return np.concatenate(list(pool.map(of_block, range(0, len(queries), BATCH))))


def figures(names: Floats, queries: Floats) -> list[list[str]]:
    """Times are the caller's, from one NumPy array to another."""
    best, lines = true_scores(names, queries), []
    for name, scan in gpu_scans(exact_store(names)):
        misses = (best - true_scores(names, queries, scan(queries, K))).max(axis=1)
        lines.append(
            [
                name,
                f"{rate(scan, queries, 25):,.0f}",
                f"{rate(scan, queries[:BATCH], 100):,.0f}",
                f"{latency(scan, queries):.2f}",
                f"{(misses < TIE).mean():.2%}",
                f"{misses.max():.0e}",
            ]
        )
    return lines


def main() -> None:
    if not (faiss_is_built_for_gpus() or torch_has_gpu()):
        sys.exit("neither FAISS nor torch can use a GPU here; see docs/gpu.md")
    with np.load(sys.argv[1]) as saved:
        names, queries = saved["names"], saved["queries"]
    lines = figures(names, queries)
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    card = subprocess.check_output(command, text=True).splitlines()[0]
    versions = [
        f"{name} {sys.modules[name].__version__}"
        for name in ("faiss", "torch")
        if name in sys.modules
    ]
    publish(
        "docs/gpu.md",
        "gpu",
        f"{table(HEADER, lines)}\n\n{len(queries):,} queries over {len(names):,} vectors of "
        f"{names.shape[1]} dimensions. {card}; {', '.join(versions)}; {hardware()}.",
    )


if __name__ == "__main__":
    main()
