"""Time nosolink and its peers in one run. Only a wall-clock run of them all is published."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import ROOT, hardware, publish
from benchmarks.peers.bench import Comparison
from benchmarks.peers.environment import CACHE
from benchmarks.peers.report import NAMES, figures_table, picture, ratios_table
from benchmarks.peers.worker import CLOCKS

PEERS = [name for name in NAMES if name != "nosolink"]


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
    parser.add_argument("--rounds", type=int, help="5 with every peer, and otherwise 2")
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu on a busy machine")
    options = parser.parse_args()
    whole = set(options.peers) == set(PEERS)
    rounds = options.rounds or (5 if whole else 2)

    with TemporaryDirectory() as scratch:
        bench = Comparison(
            options.data.resolve(), options.cache.resolve(), Path(scratch), options.clock
        )
        figures = bench.run(["nosolink", *options.peers], rounds)
    sizes = " and ".join(f"{len(texts):,} {name} strings" for name, texts in bench.batches.items())
    markdown = "\n\n".join(
        [
            figures_table(figures),
            ratios_table(figures),
            f"{hardware()}; {sizes}; {rounds} round(s).",
        ]
    )
    if whole and options.clock == "wall":
        publish("docs/speed.md", "peers", markdown)
        (ROOT / "docs/speed.svg").write_text(picture(figures))
    else:
        print(markdown)


if __name__ == "__main__":
    main()
