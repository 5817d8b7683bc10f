"""Time to build an index, to add to it, and to restrict it.

python -m benchmarks.indexes DATA_FOLDER
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import copytree, rmtree
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.corpora import medic_2017
from benchmarks.figures import publish, table
from nosolink import Linker

ROUNDS = 3


def command(*arguments: object) -> None:
    line = [sys.executable, "-m", "nosolink", *map(str, arguments)]
    subprocess.run(line, check=True, capture_output=True)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(data: Path, scratch: Path) -> dict[str, float]:
    """One round, in an empty folder."""
    ontology = partial(command, "build", data / "extra/doid.obo.gz", "-o", scratch / "doid")
    times = {"`build`: the Disease Ontology": seconds(ontology)}

    index, copy, file = scratch / "medic", scratch / "copy", scratch / "more.csv"
    command("build", medic_2017(data), "-o", index)  # docs/speed.md has the time for MEDIC
    additions = {
        "one correction": ["mention,id", "copper trouble,MESH:D006527"],
        "1,000 concepts": ["id,name", *(f"LOCAL:{i},ward {i} fever" for i in range(1000))],
    }
    for name, lines in additions.items():
        file.write_text("\n".join(lines))
        copytree(index, copy)
        times[f"`add`: {name} to MEDIC 2017"] = seconds(partial(command, "add", copy, file))
        rmtree(copy)

    limits = {"its neoplasms": {"branch": "MESH:D009369"}, "its MeSH ids": {"prefix": "MESH:"}}
    for name, limit in limits.items():
        restrict = partial(Linker.load(index).restrict, **limit)
        times[f"`restrict`: MEDIC 2017 to {name}"] = seconds(restrict)
    return times


def main(data: Path) -> None:
    rounds = []
    for _ in range(ROUNDS):
        with TemporaryDirectory() as scratch:
            rounds.append(measure(data, Path(scratch)))
    rows = [(task, f"{median(times[task] for times in rounds):.1f}") for task in rounds[0]]
    publish("docs/indexes.md", "indexes", table(["Task", "Seconds"], rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
