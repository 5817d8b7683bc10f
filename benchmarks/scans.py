"""Each scan over MEDIC: its speed, and how often it agrees with the exact scan."""

import argparse
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import faiss
import numpy as np

from benchmarks import mentions
from benchmarks.corpora import medic
from benchmarks.figures import hardware, publish, table
from nosolink import Linker
from nosolink.arrays import Floats
from nosolink.data.text import normalize
from nosolink.data.vocabularies import read_vocabulary
from nosolink.indexer import Index, build_index
from nosolink.indexer.scan import Scan, cpu_scan, faiss_gpu_scan, torch_has_gpu, torch_scan

K = 10
GPU_QUERIES = 2**18
HEADER = ["Scan", "Queries a second", "One query, ms"]


def seconds(call: Callable[[], object], repeats: int) -> float:
    """The median, after one call to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def speeds(scan: Scan, queries: Floats) -> tuple[float, float]:
    """Queries a second in one batch, and milliseconds for one alone."""
    many, one = seconds(lambda: scan(queries, K), 3), seconds(lambda: scan(queries[:1], K), 100)
    return len(queries) / many, 1000 * one


def on_cpu(index: Index, uses: Counter[str], queries: Floats) -> str:
    rows = []
    for name, exact in {"4-bit codes, the default": False, "Exact": True}.items():
        rate, one = speeds(cpu_scan(index.vectors.store, exact=exact), queries)
        rows.append([name, f"{rate:,.0f}", f"{one:.3f}"])
    quick, full = (
        [[c.id for c in top] for top in Linker(index, device="cpu", exact=exact).search(uses, 1)]
        for exact in (False, True)
    )
    differ = [text for text, a, b in zip(uses, quick, full, strict=True) if a != b]
    same = 1 - sum(uses[text] for text in differ) / uses.total()
    return (
        f"{table(HEADER, rows)}\n\n"
        f"The two give the same top concept for {same:.3%} of {uses.total():,} corpus mentions, "
        f"and differ on {len(differ)} of the {len(uses):,} distinct strings. "
        f"{index.vectors.store.ntotal:,} vectors; {hardware()}."
    )


def gpu_scans(index: Index, *, float16: bool) -> Iterator[tuple[str, Scan]]:
    if faiss.get_num_gpus():
        yield (
            f"FAISS on {faiss.get_num_gpus()} GPU(s)",
            faiss_gpu_scan(index.vectors.store, float16=float16),
        )
    if torch_has_gpu():
        yield "torch", torch_scan(index.vectors.store, "cuda", float16=float16)


def matrix_rate(*, float16: bool, device: str = "cuda", size: int = 8192) -> float:
    """The operations a second that one card reaches on a large square product."""
    import torch

    square = torch.randn(size, size, device=device, dtype=torch.half if float16 else torch.float)
    return 2 * size**3 / seconds(lambda: (square @ square)[0, 0].item(), 10)  # item() waits


def on_gpu(index: Index, queries: Floats) -> str:
    """Times include the copies to and from the card."""
    best = cpu_scan(index.vectors.store, exact=True)(queries, 1)
    batch = np.resize(queries, (GPU_QUERIES, queries.shape[1]))
    rows = []
    for float16 in (False, True):
        peak = matrix_rate(float16=float16) if torch_has_gpu() else None
        for name, scan in gpu_scans(index, float16=float16):
            rate, one = speeds(scan, batch)
            operations = 2 * index.vectors.store.ntotal * index.vectors.store.d * rate
            rows.append(
                [
                    f"{name}, float{16 if float16 else 32}",
                    f"{rate:,.0f}",
                    f"{one:.3f}",
                    f"{(scan(queries, K) == best).any(axis=1).mean():.2%}",
                    f"{operations / 1e12:.1f}",
                    f"{operations / peak:.0%}" if peak else "needs CUDA torch",
                ]
            )
    header = [*HEADER, "Best name kept", "TFLOP/s", "Of one card's matrix rate"]
    return (
        f"{table(header, rows)}\n\n{card()}; {index.vectors.store.ntotal:,} vectors; {hardware()}."
    )


def card() -> str:
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    return ", ".join(subprocess.check_output(command, text=True).splitlines())


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scans", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and MEDIC")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()
    if options.device == "cuda" and not (faiss.get_num_gpus() or torch_has_gpu()):
        parser.error("neither FAISS nor torch sees a GPU; see docs/gpu.md")
    index = build_index(read_vocabulary(medic(options.data)))
    uses = Counter(m.text for d in mentions.articles(options.data) for m in d.mentions if m.ids)
    queries = index.encoder.encode_keys(list(map(normalize, uses)))
    if options.device == "cuda":
        publish("docs/gpu.md", "gpu", on_gpu(index, queries))
    else:
        publish("docs/speed.md", "scans", on_cpu(index, uses, queries))


if __name__ == "__main__":
    main()
