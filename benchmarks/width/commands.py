"""Whole commands, each in a fresh process."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.corpora import bc5cdr, ncbi
from benchmarks.figures import table
from benchmarks.peers.report import number
from benchmarks.width.workload import Workload

# The file that is read, the file that is written, and how to make the former.
FORMATS: list[tuple[str, str, Callable[[pd.DataFrame, Path], object]]] = [
    ("txt", "tsv", lambda frame, path: path.write_text("\n".join(frame["mention"]), "utf-8")),
    ("csv", "csv", lambda frame, path: frame.to_csv(path, index=False)),
    ("tsv", "tsv", lambda frame, path: frame.to_csv(path, index=False, sep="\t")),
    ("csv", "sssom.tsv", lambda frame, path: frame.to_csv(path, index=False)),
    ("jsonl", "jsonl", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
    ("parquet", "parquet", lambda frame, path: frame.to_parquet(path)),
    ("xlsx", "xlsx", lambda frame, path: frame.to_excel(path, index=False)),
]


def files(load: Workload) -> str:
    inputs = {
        "One unmatched": load.unmatched[:1],
        "1,000 corpus strings": load.corpus[:1000],
        "1,000 unmatched": load.unmatched[:1000],
        "20,000 repeating": load.repeating(20_000),
    }
    rows = []
    for read, written, save in FORMATS:
        source, output = load.scratch / f"in.{read}", load.scratch / f"out.{written}"
        link = ["link", "--index", load.index, "--input", source, "--output", output, "--force"]
        column = [] if read == "txt" else ["--column", "mention"]
        rows.append([f"{read} to {written}"])
        for texts in inputs.values():
            save(pd.DataFrame({"row": range(len(texts)), "mention": texts}), source)
            rows[-1].append(number(load.command(*link, *column)["seconds"]))
    return table(["", *(f"{name}, s" for name in inputs)], rows)


def commands(load: Workload) -> str:
    data, scratch, test = load.data, load.scratch, bc5cdr(load.data).test
    link = ["link", "--index", load.index, "--force"]
    evaluate = ["evaluate", "--index", load.index]
    bioc = test.with_name("CDR_TestSet.BioC.xml")
    runs: dict[str, list[object]] = {
        "`link`, a known name": [*link, "Wilson disease"],
        "`link`, a novel name": [*link, "scarred kidneys"],
        "`link`, 500 articles as PubTator": [*link, "-i", test, "-o", scratch / "out.pubtator"],
        "`link`, the same as BioC": [*link, "-i", bioc, "-o", scratch / "out.xml"],
        "`evaluate`, 100 articles of NCBI": [*evaluate, ncbi(data).test],
        "`evaluate`, 500 of BC5CDR": [*evaluate, test],
        "`train`, one epoch": ["train", *load.set_up, "--epochs", 1, "-o", scratch / "encoder"],
    }
    rows = [[name, *map(number, load.command(*run).values())] for name, run in runs.items()]
    return table(["", "Seconds", "Peak MB"], rows)
