"""Each CPU scan over MEDIC: its speed, and how often it agrees with the exact scan."""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks import mentions
from benchmarks.corpora import medic
from benchmarks.figures import hardware, publish, table
from benchmarks.timing import latency, rate
from nosolink import Linker
from nosolink.arrays import Floats
from nosolink.data.text import normalize
from nosolink.data.vocabularies import read_vocabulary
from nosolink.indexer import Index, build_index
from nosolink.indexer.scan import cpu_scan

HEADER = ["Scan", "Queries a second", "One query, ms"]


def on_cpu(index: Index, uses: Counter[str], queries: Floats) -> str:
    rows = []
    for name, exact in {"4-bit codes, the default": False, "Exact": True}.items():
        scan = cpu_scan(index.vectors.store, exact=exact)
        rows.append([name, f"{rate(scan, queries, 3):,.0f}", f"{latency(scan, queries):.3f}"])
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


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.scans", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and MEDIC")
    options = parser.parse_args()
    index = build_index(read_vocabulary(medic(options.data)))
    uses = Counter(m.text for d in mentions.articles(options.data) for m in d.mentions if m.ids)
    queries = index.encoder.encode_keys(list(map(normalize, uses)))
    publish("docs/speed.md", "scans", on_cpu(index, uses, queries))


if __name__ == "__main__":
    main()
