"""The index of the built-in vocabulary, built on first use and kept in the user's cache."""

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
from nosolink.indexer.index import Index
from nosolink.indexer.store import FORMAT, checksum, load_index, save_index

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("NOSOLINK_CACHE") or user_cache_path("nosolink"))


def builtin_folder() -> Path:
    """Named for what it is made from, so that an upgrade never meets a stale index."""
    sources = (resources.VOCABULARIES["builtin"], resources.ENCODER / "weights.safetensors")
    digest = zlib.crc32("".join(map(checksum, sources)).encode())
    return cache_folder() / f"builtin-{FORMAT}-{digest:08x}"


def builtin_index() -> Index:
    """Load it, or build it if it is missing or damaged. An unwritable cache only costs time."""
    folder = builtin_folder()
    with suppress(NosolinkError, OSError):
        return load_index(folder)
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{folder}.lock"))
        except OSError as error:
            _warn(f"{folder.parent}: {error.strerror}")
            return _build()
        with suppress(NosolinkError, OSError):
            return load_index(folder)  # another process built it while this one waited
        index = _build()
        for stale in (folder, *folder.parent.glob(f".{folder.name}.*.partial")):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            save_index(index, folder)
        except (NosolinkError, OSError) as error:
            _warn(str(error))
            return index
        return load_index(folder)


def _build() -> Index:
    return build_index(Vocabulary.builtin(), source="builtin")


def _warn(cause: str) -> None:
    log.warning(
        f"The built-in index cannot be cached, so every run builds it ({cause}). "
        "Set NOSOLINK_CACHE to a writable folder."
    )
