"""Time to load 100,000 corrections, and what they add to linking and annotating.

python -m benchmarks.corrections DATA_FOLDER
"""

import gzip
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import publish, table
from nosolink import Linker
from nosolink.data.corrections import edit_corrections

CORRECTIONS, MENTIONS, TEXTS, ROUNDS = 100_000, 10_000, 300, 5


def seconds(works: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The least CPU time of each. They take turns, so that none meets a busier machine."""
    least = dict.fromkeys(works, float("inf"))
    for _ in range(ROUNDS):
        for name, work in works.items():
            start = time.process_time()
            work()
            least[name] = min(least[name], time.process_time() - start)
    return least


def lines(path: Path, count: int) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").rpartition("\t")[2] for line in islice(file, 1, count + 1)]


def measure(data: Path, file: Path) -> dict[str, float]:
    """A tenth of the mentions are corrected. The other corrections start as names do."""
    plain = Linker.load()
    mentions = lines(data / "strings/trial-conditions.tsv.gz", MENTIONS)
    texts, ids = lines(data / "extra/abstracts.txt.gz", TEXTS), plain.index.ids
    others = (f"{name} (ward {n})" for n, name in enumerate(plain.index.names.texts))
    corrected = [*mentions[::10], *others][:CORRECTIONS]
    edit_corrections(file, {text: [ids[n % len(ids)]] for n, text in enumerate(corrected)})
    overlaid = plain.with_corrections(file)
    works: dict[str, Callable[[], object]] = {
        f"Load {len(overlaid.corrections):,} corrections": partial(plain.with_corrections, file)
    }
    for name, linker in {"without": plain, "with": overlaid}.items():
        works[f"Link {MENTIONS:,} names {name} them"] = partial(linker.link_many, mentions)
        works[f"Annotate {TEXTS} abstracts {name} them"] = partial(linker.annotate_many, texts)
    return seconds(works)


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        times = measure(data, Path(scratch) / "corrections.csv")
    rows = [(task, f"{times[task]:.2f}") for task in sorted(times, reverse=True)]
    publish("docs/corrections.md", "corrections", table(["Task", "CPU seconds"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
