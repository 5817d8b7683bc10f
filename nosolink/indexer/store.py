"""Saving and loading an index, in any format that a release has written."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from nosolink.data.files import StrPath
from nosolink.errors import NosolinkError
from nosolink.indexer import format_1, format_2
from nosolink.indexer.folder import Manifest, create, read_manifest, reading
from nosolink.indexer.index import Index

READERS: dict[int, Callable[[Path, Manifest], Index]] = {1: format_1.read, 2: format_2.read}
FORMAT = max(READERS)


def save_index(index: Index, folder: StrPath, *, replace: bool = False) -> None:
    """Write an index folder, whole or not at all."""
    create(folder, partial(format_2.write, index), replace=replace)


def load_index(folder: StrPath) -> Index:
    """Open an index folder, after checking that every file in it is as it was written."""
    manifest = readable_manifest(folder)
    try:
        with reading(folder):
            index = READERS[manifest["format"]](Path(folder), manifest)
    except NosolinkError:
        if read_manifest(folder) != manifest:  # a writer got in between
            return load_index(folder)
        raise
    # Without the subfolders' random names, so that an index built again keeps its stamp.
    checksums = json.dumps(list(manifest["checksums"].values()))
    return replace(index, stamp=hashlib.sha256(checksums.encode()).hexdigest())


def readable_manifest(folder: StrPath) -> Manifest:
    manifest = read_manifest(folder)
    if manifest["format"] > FORMAT:
        raise NosolinkError(
            f"{folder}: index format {manifest['format']} is newer than this release reads "
            f"({FORMAT}); upgrade nosolink"
        )
    return manifest
