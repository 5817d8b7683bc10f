"""nosolink with its default settings, except that it is scored at threshold 0."""

import json
from pathlib import Path

from benchmarks.peers.tools import Tool
from nosolink import Linker


def build(sources: Path, folder: Path) -> None:
    from nosolink.data.corpora import read_corpus
    from nosolink.data.vocabularies import read_vocabulary
    from nosolink.indexer import build_index, save_index

    vocabulary, *corpora = json.loads((sources / "files.json").read_bytes())
    save_index(build_index(read_vocabulary(vocabulary), read_corpus(*corpora)), folder)


def load(folder: Path) -> Tool:
    linker = Linker.load(folder, device="cpu")
    return Tool(
        linker.link,
        linker.link_many,
        lambda texts: [link.ids for link in linker.link_many(texts, threshold=0)],
        lambda link: bool(link.ids),
    )
