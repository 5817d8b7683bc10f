"""Save the vectors of MEDIC's names and of the trial conditions, for the GPU benchmark."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.corpora import medic
from benchmarks.mentions import conditions
from nosolink.data.text import normalize
from nosolink.data.vocabularies import read_vocabulary
from nosolink.indexer import build_index
from nosolink.indexer.vectors import as_array


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu.vectors", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("output", type=Path, help="an .npz file")
    options = parser.parse_args()
    index = build_index(read_vocabulary(medic(options.data)))
    keys = dict.fromkeys(filter(None, map(normalize, conditions(options.data))))
    queries = index.encoder.encode_keys(list(keys))
    np.savez(options.output, names=as_array(index.vectors.store), queries=queries)


if __name__ == "__main__":
    main()
