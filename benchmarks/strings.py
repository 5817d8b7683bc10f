"""The figures of docs/reading.md: `python -m benchmarks.strings DATA_FOLDER`."""

import argparse
import csv
from pathlib import Path

from benchmarks.figures import publish, table
from nosolink import Linker
from nosolink.eval.tables import percent


def curated_strings(linker: Linker, data: Path, column: str) -> list[str]:
    """How many strings have a curated id of this kind, and the shares right and refused."""
    with (data / "strings/curated.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        cases = [(row["text"], row[column].split(",")) for row in rows if row[column]]
    links = linker.link_many(text for text, _ in cases)
    golds = ([linker.index.vocabulary.get(id_) for id_ in ids] for _, ids in cases)
    right = sum(
        any(concept and link.ids == [concept.id] for concept in gold)
        for link, gold in zip(links, golds, strict=True)
    )
    refused = sum(not link.ids for link in links)
    return [f"{len(cases):,}", percent(right / len(cases)), percent(refused / len(cases))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    data = parser.parse_args().data
    rows = [
        ["Default vocabulary", *curated_strings(Linker.load(), data, "medic")],
        ["`--to MONDO`", *curated_strings(Linker.load(to="MONDO"), data, "mondo")],
    ]
    publish(
        "docs/reading.md", "strings", table(["Curated strings", "n", "Right, %", "No id, %"], rows)
    )


if __name__ == "__main__":
    main()
