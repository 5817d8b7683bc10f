"""Timing a scan, on any device."""

import statistics
import time
from collections.abc import Callable

from nosolink.arrays import Floats
from nosolink.indexer.scan import Scan

K = 10


def seconds(call: Callable[[], object], repeats: int) -> float:
    """The median, after one call to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def rate(scan: Scan, queries: Floats, repeats: int) -> float:
    """Queries a second, in one batch."""
    return len(queries) / seconds(lambda: scan(queries, K), repeats)


def latency(scan: Scan, queries: Floats) -> float:
    """Milliseconds for one query alone."""
    return 1000 * seconds(lambda: scan(queries[:1], K), 100)
