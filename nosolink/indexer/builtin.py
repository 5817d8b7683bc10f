"""The index of the built-in vocabulary, built on first use and kept in the user's cache."""

import os
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from nosolink import resources
from nosolink.data.vocabularies import read_vocabulary
from nosolink.errors import NosolinkError
from nosolink.indexer.build import build_index
from nosolink.indexer.index import Index
from nosolink.indexer.store import FORMAT, checksum, load_index, save_index


def cache_folder() -> Path:
    return Path(os.environ.get("NOSOLINK_CACHE") or user_cache_path("nosolink"))


def builtin_folder() -> Path:
    """Named for what it is made from, so that an upgrade never meets a stale index."""
    sources = (resources.VOCABULARY, resources.ENCODER / "weights.safetensors")
    digest = zlib.crc32("".join(map(checksum, sources)).encode())
    return cache_folder() / f"builtin-{FORMAT}-{digest:08x}"


def builtin_index() -> Index:
    """Load it, or build it if it is missing or damaged. An unwritable cache only costs time."""
    folder = builtin_folder()
    with suppress(NosolinkError, OSError):
        return load_index(folder)
    from filelock import FileLock

    index = None
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            with suppress(NosolinkError):
                return load_index(folder)  # another process built it while this one waited
            index = _build()
            shutil.rmtree(folder, ignore_errors=True)
            save_index(index, folder)
    return index or _build()


def _build() -> Index:
    return build_index(read_vocabulary("builtin"), source="builtin")
