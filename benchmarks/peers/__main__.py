"""Time nosolink and its peers in one run. A run of them all is published."""

import argparse
import json
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.figures import ROOT, hardware, publish
from benchmarks.peers.bench import Comparison, Figures
from benchmarks.peers.environment import CACHE
from benchmarks.peers.report import NAMES, figures_table, picture
from benchmarks.peers.worker import CLOCKS

PEERS = [name for name in NAMES if name != "nosolink"]
# The published figures of each tool, and a note on the run that they are from.
RECORD = Path(__file__).with_name("published.json")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.peers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and MEDIC")
    parser.add_argument(
        "--cache",
        type=Path,
        default=CACHE,
        help="where the peers' environment and scispaCy's index are kept",
    )
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument(
        "--publish",
        action="store_true",
        help="publish a run of some peers too; the others keep their last figures",
    )
    parser.add_argument("--rounds", type=int, help="5 if published, and otherwise 2")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu on a busy machine")
    options = parser.parse_args()
    if options.publish and options.clock != "wall":
        parser.error("only wall-clock times are published")
    publishing = options.publish or (set(options.peers) == set(PEERS) and options.clock == "wall")
    rounds = options.rounds or (5 if publishing else 2)

    with TemporaryDirectory() as scratch:
        data, cache = options.data.resolve(), options.cache.resolve()
        comparison = Comparison(data, cache, Path(scratch), options.clock)
        figures = comparison.run(["nosolink", *options.peers], rounds)
    note = run_note(comparison, rounds)
    record = json.loads(RECORD.read_bytes()) if publishing else {}
    record |= {tool: {"run": note, "figures": found} for tool, found in figures.items()}
    markdown = report(record, ratios="gilda" in figures)
    if publishing:
        RECORD.write_text(json.dumps(record, indent=1) + "\n")
        publish("docs/speed.md", "peers", markdown)
        (ROOT / "docs/speed.svg").write_text(picture(_figures(record)))
    else:
        print(markdown)


def run_note(comparison: Comparison, rounds: int) -> str:
    sizes = [f"{len(texts):,} {name} strings" for name, texts in comparison.batches.items()]
    sizes.append(f"{len(comparison.conditions):,} trial conditions")
    others = set(comparison.pythons.values()) - {comparison.pythons["nosolink"]}
    peers = "".join(f", and {version} in the peers' environment" for version in others)
    return f"{date.today()}; {hardware()}{peers}; {', '.join(sizes)}; {rounds} round(s)"


def report(record: dict[str, Any], *, ratios: bool) -> str:
    """The table, and under it a line for each run that it draws on."""
    runs: dict[str, list[str]] = {}
    for tool, entry in record.items():
        runs.setdefault(entry["run"], []).append(NAMES[tool])
    notes = [
        f"{', '.join(tools)}{' (an earlier run)' if earlier else ''}: {run}."
        for earlier, (run, tools) in enumerate(runs.items())
    ]
    return "\n\n".join([figures_table(_figures(record), ratios=ratios), *notes])


def _figures(record: dict[str, Any]) -> dict[str, Figures]:
    return {tool: entry["figures"] for tool, entry in record.items()}


if __name__ == "__main__":
    main()
