"""Time and peak memory of `nosolink link` on large files of repeating mentions.

python -m benchmarks.files DATA_FOLDER
"""

import csv
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import corpora
from benchmarks.figures import hardware, publish, table

HEADER = ("patient", "date", "site", "diagnosis", "age")
RUNS = [
    (1_000_000, "csv"),
    (10_000_000, "csv"),
    (1_000_000, "jsonl"),
    (1_000_000, "parquet"),
    (100_000, "xlsx"),
]


def mentions(data: Path, rng: random.Random) -> Iterator[str]:
    """The corpora's mentions at their own frequencies, some retyped as people would."""
    from nosolink.data.corpora import read_corpus

    paths = [path for corpus in corpora(data) for path in (corpus.train, corpus.development)]
    counts = Counter(m.text for document in read_corpus(*paths) for m in document.mentions)
    texts, weights = list(counts), list(accumulate(counts.values()))
    while True:
        for text in rng.choices(texts, cum_weights=weights, k=10_000):
            chance, i = rng.random(), rng.randrange(len(text))
            if chance < 0.02:
                yield ""
            elif chance < 0.04:
                yield text[:i] + rng.choice("abcdefghijklmnopqrstuvwxyz") + text[i + 1 :]
            elif chance < 0.24:
                yield rng.choice([text.upper(), text.title(), f"{text} "])
            else:
                yield text


def generate(data: Path, path: Path, size: int) -> int:
    """Write a table of patients, and count its distinct mentions."""
    rng, distinct = random.Random(0), set()

    def rows() -> Iterator[tuple[str, str, str, str, int]]:
        for number, text in zip(range(size), mentions(data, rng), strict=False):
            distinct.add(text)
            day = f"2024-{1 + number % 12:02}-{1 + number % 28:02}"
            yield f"{number:08}", day, f"Ward {number % 37}", text, number % 90

    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(HEADER)
            writer.writerows(rows())
    else:
        _save(path, [dict(zip(HEADER, row, strict=True)) for row in rows()])
    return len(distinct)


def _save(path: Path, records: list[dict[str, object]]) -> None:
    import json

    import pyarrow as pa
    import pyarrow.parquet as pq
    from openpyxl import Workbook

    if path.suffix == ".jsonl":
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    elif path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    else:
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in (HEADER, *(list(record.values()) for record in records)):
            sheet.append(row)
        book.save(path)


def measure(*arguments: str | Path) -> tuple[float, float]:
    """The command's seconds from start to exit, and its peak memory in MB."""
    command, start = [sys.executable, "-m", "nosolink", "link", *arguments], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 977)


def main(data: Path) -> None:
    measure("asthma")  # builds the built-in index, if this is its first use
    rows = []
    for size, format_ in RUNS:
        # A child's peak memory starts at its parent's, so this process has to stay small.
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            source, output = Path(folder, f"in.{format_}"), Path(folder, f"out.{format_}")
            distinct = pool.submit(generate, data, source, size).result()
            seconds, peak = measure("--input", source, "--column", "diagnosis", "--output", output)
        rows.append([format_, f"{size:,}", f"{distinct:,}", f"{seconds:.1f}", f"{peak:.0f}"])
    header = ["In and out", "Rows", "Distinct mentions", "Seconds", "Peak MB"]
    publish("docs/files.md", "files", f"{table(header, rows)}\n\nMeasured on {hardware()}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
