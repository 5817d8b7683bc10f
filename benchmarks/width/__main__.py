"""Time every interface. Only a wall-clock run at full size is published."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import hardware, publish
from benchmarks.peers.worker import CLOCKS
from benchmarks.width.calls import articles, strings
from benchmarks.width.commands import commands, files
from benchmarks.width.growth import growth
from benchmarks.width.workload import Workload
from nosolink.indexer.builtin import cache_folder

SECTIONS = {section.__name__: section for section in (strings, articles, files, commands, growth)}
MILLION = 1_000_000


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.width", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and MEDIC")
    parser.add_argument(
        "--sources",
        type=Path,
        default=cache_folder() / "sources",
        help="where the pinned copies of MeSH and Mondo are kept",
    )
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--many", type=int, default=MILLION, help="the size of the largest inputs")
    parser.add_argument("--rounds", type=int, default=3, help="of the growth section")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu on a busy machine")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        data = options.data.resolve()
        load = Workload(
            data, options.sources, Path(scratch), options.clock, options.many, options.rounds
        )
        for name in options.sections:
            markdown = f"{SECTIONS[name](load)}\n\nMeasured on {hardware()}."
            if options.clock == "wall" and options.many == MILLION:
                publish("docs/speed.md", name, markdown)
            else:
                print(markdown, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
