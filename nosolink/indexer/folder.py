"""The index folder, whatever its format: its manifest, its lock, and changing it safely.

`index.json` names subfolders of data and holds a checksum of each file in them. A change writes
a new subfolder and then swaps `index.json`, so a reader or a crash meets one whole index or the
other, on any file system.
"""

import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from nosolink.data.files import StrPath, staged
from nosolink.errors import NosolinkError

MANIFEST = "index.json"
LOCK = ".lock"

type Manifest = dict[str, Any]


def check_output(folder: StrPath, *, replace: bool = False) -> None:
    """Refuse a folder that holds anything, unless it is an index and `replace` was asked for."""
    path = Path(folder)
    if not path.exists():
        return
    own = _written(path) | {path / LOCK}  # without a manifest, all that a killed build leaves
    if path.is_dir() and set(path.iterdir()) <= own:
        return
    if not (_written(path) or _names(path, "data-")):
        raise NosolinkError(f"{folder} already exists and is not an index; choose another output")
    if not replace:
        raise NosolinkError(
            f"{folder} already holds an index; --force replaces it, and all that was added to it"
        )


def create(folder: StrPath, write: Callable[[Path], None], *, replace: bool) -> None:
    """Let `write` fill a folder that is new, empty or to be replaced, whole or not at all."""
    check_output(folder, replace=replace)
    path = Path(folder)
    if not path.exists():
        with _reporting(folder):
            try:
                with staged(path) as scratch:
                    write(scratch)
                return
            except OSError:
                if not path.exists():  # else another writer was first
                    raise
    # An empty folder is filled and not replaced: it may be a mount, or someone's working folder.
    check_output(folder, replace=replace)
    with writing(folder):
        check_output(folder, replace=replace)
        write(path)


@contextmanager
def writing(folder: StrPath) -> Iterator[None]:
    """Be the one writer of an existing folder. The lock ends with its process."""
    from filelock import FileLock  # slow to import, and readers need no lock

    with _reporting(folder), FileLock(Path(folder) / LOCK):
        yield


@contextmanager
def _reporting(folder: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise NosolinkError(f"{folder}: could not write ({cause}); nothing was changed") from error


def commit(folder: Path, fill: Callable[[Path, str], Manifest]) -> None:
    """Change an index. Call it inside `writing` if others can see the folder.

    `fill` is given an empty subfolder and the name that it will have, and returns the new manifest.
    Subfolders that the manifest does not name are then deleted.
    """
    name = f"data-{os.urandom(8).hex()}"
    try:
        with staged(folder / name) as scratch:
            scratch.mkdir()
            manifest = fill(scratch, name)
            for file in files(scratch):
                manifest["checksums"][f"{name}/{file}"] = checksum(scratch / file)
        with staged(folder / MANIFEST) as scratch:
            scratch.write_text(json.dumps(manifest, indent=2))
    finally:
        # The manifest is asked, since an interrupt can fall just after the swap.
        for path in _written(folder) if _names(folder, name) else [folder / name]:
            if not _names(folder, path.name):
                _remove(path)


def _written(folder: Path) -> set[Path]:
    """Every folder of data, and whatever a killed writer left half done."""
    name = "data-" + "[0-9a-f]" * 16
    patterns = (name, f".{name}.*.partial", f".{MANIFEST}.*.partial")
    return {path for pattern in patterns for path in folder.glob(pattern)}


def _names(folder: Path, start: str) -> bool:
    """Whether the manifest names a subfolder whose name starts so."""
    manifest = folder / MANIFEST
    return manifest.is_file() and f'": "{start}'.encode() in manifest.read_bytes()


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps what a reader has mapped
        (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def read_manifest(folder: StrPath) -> Manifest:
    path = Path(folder) / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if Path(folder).is_dir() else "no such folder"
        if Path(folder).is_file():
            cause = "it is a file; `nosolink build` makes an index of a vocabulary"
        raise NosolinkError(f"{folder}: not an index ({cause})")
    with reading(path):
        manifest: Manifest = json.loads(path.read_bytes())
        if type(manifest["format"]) is not int:
            raise ValueError("its format is no number")
    return manifest


@contextmanager
def reading(place: StrPath) -> Iterator[None]:
    """Turn whatever a damaged file causes into one line."""
    try:
        yield
    except NosolinkError:
        raise
    except PermissionError as error:
        raise NosolinkError(f"{error.filename}: {error.strerror}") from error
    except (OSError, RuntimeError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise NosolinkError(f"{place}: the index is damaged ({error}); build it again") from error


def verify(folder: Path, checksums: Mapping[str, str]) -> None:
    for name, expected in checksums.items():
        if checksum(folder / name) != expected:
            raise ValueError(f"{name} has changed since it was written")


def checksum(path: Path) -> str:
    """CRC-32, which finds damage at the speed of the disk."""
    value = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            value = zlib.crc32(block, value)
    return f"crc32:{value:08x}"
