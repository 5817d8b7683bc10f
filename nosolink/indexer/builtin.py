"""The index of a built-in vocabulary, built on first use and kept in the user's cache."""

import logging
import os
import shutil
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path

from platformdirs import user_cache_path

from nosolink import resources
from nosolink.data.concepts import Vocabulary
from nosolink.errors import NosolinkError
from nosolink.indexer.build import build_index
from nosolink.indexer.folder import checksum
from nosolink.indexer.format_2 import DERIVATION
from nosolink.indexer.index import Index
from nosolink.indexer.store import FORMAT, load_index, save_index

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("NOSOLINK_CACHE") or user_cache_path("nosolink"))


def builtin_folder(name: str = "builtin") -> Path:
    """Named for what it is made from, so that an upgrade never meets a stale index."""
    sources = (resources.VOCABULARIES[name], resources.ENCODER / "weights.safetensors")
    digest = zlib.crc32(repr([*map(checksum, sources), DERIVATION]).encode())
    return cache_folder() / f"{name}-{FORMAT}-{digest:08x}"


def builtin_index(name: str = "builtin") -> Index:
    """Load it, or build it if it is missing or damaged. An unwritable cache only costs time."""
    folder = builtin_folder(name)
    with suppress(NosolinkError, OSError):
        return load_index(folder)
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{folder}.lock"))
        except OSError as error:
            _warn(f"{folder.parent}: {error.strerror}")
            return _build(name)
        with suppress(NosolinkError, OSError):
            return load_index(folder)  # another process built it while this one waited
        index = _build(name)
        for stale in (folder, *folder.parent.glob(f".{folder.name}.*.partial")):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            save_index(index, folder)
        except (NosolinkError, OSError) as error:
            _warn(str(error))
            return index
        return load_index(folder)


def _build(name: str) -> Index:
    return build_index(Vocabulary.builtin(name), source=name)


def _warn(cause: str) -> None:
    log.warning(
        f"The built-in index cannot be cached, so every run builds it ({cause}). "
        "Set NOSOLINK_CACHE to a writable folder."
    )
