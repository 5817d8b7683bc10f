"""A vocabulary and an encoder made searchable, in memory and as a folder."""

from nosolink.indexer.add import add_to_index
from nosolink.indexer.build import build_index
from nosolink.indexer.extend import extend_index
from nosolink.indexer.index import Index
from nosolink.indexer.store import load_index, save_index

__all__ = ["Index", "add_to_index", "build_index", "extend_index", "load_index", "save_index"]
