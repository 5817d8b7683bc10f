"""How time and memory grow with the vocabulary."""

import shutil
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.figures import table
from benchmarks.peers.report import number
from benchmarks.peers.worker import work
from benchmarks.width.workload import Workload, generated
from recipe.sources import Sources

NamedConcepts = list[tuple[str, tuple[str, ...]]]


def large_vocabulary(sources: Sources, size: int) -> tuple[NamedConcepts, int]:
    """All of MeSH and Mondo, padded to `size` names, and how many of those are real."""
    concepts = [(f"MESH:{r.id}", r.names) for r in sources.descriptors + sources.supplements]
    concepts += [(concept.id, concept.names) for concept in sources.mondo]
    real = [name for _, names in concepts for name in names if name.strip()]
    padding = generated(real)
    concepts += [(f"X:{i}", tuple(islice(padding, 4))) for i in range((size - len(real)) // 4)]
    return concepts, len(real)


def measure(load: Workload, concepts: NamedConcepts) -> dict[str, float]:
    def saved(rows: Sequence[tuple[str, str]], name: str) -> Path:
        frame, path = pd.DataFrame(rows, columns=["id", "name"]), load.scratch / name
        (frame.to_csv if path.suffix == ".csv" else frame.to_parquet)(path, index=False)
        return path

    rows = [(id_, name) for id_, names in concepts for name in names if name.strip()]
    index = load.scratch / "growing.index"
    shutil.rmtree(index, ignore_errors=True)
    built = load.command("build", saved(rows, "names.parquet"), "--output", index)
    linked = work(
        "link",
        load.scratch,
        tool="nosolink",
        folder=index,
        clock=load.clock,
        warm_up=load.warm_up,
        batches={"corpus": load.corpus, "unmatched": load.unmatched},
        calls={"novel": load.unmatched[:300]},
        scored=[],
    )
    new = [(f"NEW:{i}", text) for i, text in enumerate(load.never_repeating(1001))]
    one, thousand = (
        load.command("add", index, saved(part, "more.csv")) for part in (new[:1], new[1:])
    )
    return {
        "Names": len(rows),
        "`build`, s": built["seconds"],
        "`build`, peak MB": built["memory"],
        "Folder, MB": sum(path.stat().st_size for path in index.rglob("*")) / 1e6,
        "Import, load and first answer, s": linked["first_known"],
        "The same, on to a novel name, s": linked["first_novel"],
        "`link_many`, ms a corpus string": 1000 / linked["corpus"],
        "`link_many`, ms an unmatched string": 1000 / linked["unmatched"],
        "`link`, a novel name, ms": linked["novel"],
        "Linking, peak MB": linked["memory"],
        "`add` one name, s": one["seconds"],
        "`add` 1,000 names, s": thousand["seconds"],
        "`add`, peak MB": thousand["memory"],
    }


def growth(load: Workload) -> str:
    large, real = large_vocabulary(Sources(load.sources, load.data), round(1.1 * load.many))
    rounds = [[measure(load, names) for names in (large[::10], large)] for _ in range(load.rounds)]
    tenth, whole = (
        {key: median(run[key] for run in runs) for key in runs[0]}
        for runs in zip(*rounds, strict=True)
    )
    rows = [
        [key, *(number(run[key]) for run in (tenth, whole)), f"{whole[key] / tenth[key]:.1f}"]
        for key in whole
    ]
    header = ["", "A tenth", "The large vocabulary", "Ten times the names costs"]
    note = f"{real:,} of the large vocabulary's names are real. Medians of {load.rounds} round(s)."
    return f"{table(header, rows)}\n\n{note}"
