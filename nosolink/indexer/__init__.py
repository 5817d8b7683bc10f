"""A vocabulary and an encoder made searchable, in memory and as a folder."""

from nosolink.indexer.build import build_index
from nosolink.indexer.index import Index
from nosolink.indexer.store import load_index, save_index

__all__ = ["Index", "build_index", "load_index", "save_index"]
