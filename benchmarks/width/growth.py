"""How time and memory grow with the vocabulary."""

import shutil
from collections.abc import Sequence
from itertools import islice
from statistics import median

import pandas as pd

from benchmarks.corpora import medic
from benchmarks.figures import table
from benchmarks.peers.report import number
from benchmarks.peers.worker import work
from benchmarks.width.workload import Workload, generated
from nosolink.data.vocabularies import read_vocabulary
from recipe.sources import Sources

ROUNDS = 3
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
    def saved(rows: Sequence[tuple[str, str]]) -> object:
        pd.DataFrame(rows, columns=["id", "name"]).to_parquet(load.scratch / "names.parquet")
        return load.scratch / "names.parquet"

    rows = [(id_, name) for id_, names in concepts for name in names if name.strip()]
    index = load.scratch / "growing.index"
    shutil.rmtree(index, ignore_errors=True)
    built = load.command("build", saved(rows), "--output", index)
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
    one, thousand = (load.command("add", index, saved(part)) for part in (new[:1], new[1:]))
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
    own = [(concept.id, concept.names) for concept in read_vocabulary(medic(load.data))]
    rounds = [[measure(load, names) for names in (own, large[::10], large)] for _ in range(ROUNDS)]
    base, tenth, whole = (
        {key: median(run[key] for run in runs) for key in runs[0]}
        for runs in zip(*rounds, strict=True)
    )
    rows = [
        [key, *(number(run[key]) for run in (base, tenth, whole)), f"{whole[key] / tenth[key]:.1f}"]
        for key in base
    ]
    header = ["", "MEDIC 2012", "A tenth", "The large vocabulary", "Ten times the names costs"]
    return f"{table(header, rows)}\n\n{real:,} of the large vocabulary's names are real."
