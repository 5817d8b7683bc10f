"""The index folder.

`index.json` names one subfolder of data and holds a checksum of each file in it. A change writes
a new subfolder and then swaps `index.json`, so a reader or a crash meets one whole index or the
other, on any file system.
"""

import hashlib
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import faiss
from safetensors.numpy import load_file, save

from nosolink.beside import Beside
from nosolink.data.files import StrPath, staged
from nosolink.data.provenance import Provenance
from nosolink.encoder import load_encoder
from nosolink.errors import NosolinkError
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.index import Index, Origin
from nosolink.indexer.names import Names
from nosolink.indexer.profile import Profile

FORMAT = 1
MANIFEST = "index.json"
LOCK = ".lock"
_PIECE = 4096


def check_output(folder: StrPath, *, replace: bool = False) -> None:
    """Refuse a folder that holds anything, unless it is an index and `replace` was asked for."""
    path = Path(folder)
    if not path.exists():
        return
    own = _written(path) | {path / LOCK}  # without a manifest, all that a killed build leaves
    if path.is_dir() and set(path.iterdir()) <= own:
        return
    if not (_written(path) or _names_data(path, "data-")):
        raise NosolinkError(f"{folder} already exists and is not an index; choose another output")
    if not replace:
        raise NosolinkError(
            f"{folder} already holds an index; --force replaces it, and all that was added to it"
        )


def save_index(index: Index, folder: StrPath, *, replace: bool = False) -> None:
    """Write an index folder, whole or not at all."""
    check_output(folder, replace=replace)
    path = Path(folder)
    if not path.exists():
        with _reporting(folder):
            try:
                with staged(path) as scratch:
                    write_generation(index, scratch)
                return
            except OSError:
                if not path.exists():  # else another writer was first
                    raise
    # An empty folder is filled and not replaced: it may be a mount, or someone's working folder.
    check_output(folder, replace=replace)
    with writing(folder):
        check_output(folder, replace=replace)
        write_generation(index, path)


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


def write_generation(index: Index, folder: Path, *, encoder: Path | None = None) -> None:
    """Make `index` the content of `folder`. Call it inside `writing` if others can see it.

    `encoder` is a folder that holds the index's encoder already, and is quicker to copy.
    """
    data = folder / f"data-{os.urandom(8).hex()}"
    try:
        with staged(data) as scratch:
            scratch.mkdir()
            with Beside(_write_vectors, index.store, scratch / "vectors.faiss") as vectors:
                _write_tables(index, scratch)
                if encoder:
                    _copy(encoder, scratch / "encoder")
                else:
                    index.encoder.save(scratch / "encoder")
            vectors.result()
        manifest = {
            "format": FORMAT,
            "data": data.name,
            "origin": asdict(index.origin) | {"encoder_checksum": _sha256(data / "encoder")},
            "scale": index.scale,
            "checksums": {name: checksum(data / name) for name in _files(data)},
        }
        with staged(folder / MANIFEST) as scratch:
            scratch.write_text(json.dumps(manifest, indent=2))
    finally:
        # The manifest is asked, since an interrupt can fall just after the swap.
        for path in _written(folder) - {data} if _names_data(folder, data.name) else {data}:
            _remove(path)


def _written(folder: Path) -> set[Path]:
    """Every folder of data, and whatever a killed writer left half done."""
    name = "data-" + "[0-9a-f]" * 16
    patterns = (name, f".{name}.*.partial", f".{MANIFEST}.*.partial")
    return {path for pattern in patterns for path in folder.glob(pattern)}


def _names_data(folder: Path, start: str) -> bool:
    manifest = folder / MANIFEST
    return manifest.is_file() and f'"data": "{start}'.encode() in manifest.read_bytes()


def _remove(path: Path) -> None:
    with suppress(OSError):  # Windows keeps what a reader has mapped
        (shutil.rmtree if path.is_dir() else Path.unlink)(path)


def _files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _copy(folder: Path, target: Path) -> None:
    # Not `copytree`, which copies read-only modes and turns a full disk into a list of strings.
    for name in _files(folder):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, target / name)


def _sha256(folder: Path) -> str:
    """The digest of what `sha256sum` prints for the folder's files, in order of name."""
    listing = hashlib.sha256()
    for name in _files(folder):
        with (folder / name).open("rb") as file:
            listing.update(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}\n".encode())
    return listing.hexdigest()


def _write_tables(index: Index, data: Path) -> None:
    names, profile = dict(vars(index.names)), dict(vars(index.profile))
    strings = {
        "details": index.concepts.details,
        "keys": names.pop("keys"),
        "texts": names.pop("texts"),
        "words": profile.pop("words"),
    }
    (data / "concepts.json").write_bytes(index.concepts.packed)
    with (data / "strings.json").open("w") as file:
        file.writelines(_json_pieces(strings))
    (data / "arrays.safetensors").write_bytes(save(names | profile))
    (data / "provenance.json").write_text(json.dumps(index.provenance.to_json()))


def _json_pieces(columns: dict[str, list[Any]]) -> Iterator[str]:
    """Their JSON a little at a time, which saves memory and lets other threads run."""
    opening = "{"
    for name, values in columns.items():
        yield f'{opening}"{name}":['
        for start in range(0, len(values), _PIECE):
            items = json.dumps(values[start : start + _PIECE], separators=(",", ":"))[1:-1]
            yield f",{items}" if start else items
        opening = "],"
    yield "]}"


def _write_vectors(store: Any, path: Path) -> None:
    # Given a path, FAISS would pass over a disk that fills as the file is closed.
    with path.open("wb") as file:
        faiss.write_index(store, faiss.PyCallbackIOWriter(file.write, 2**23))


def load_index(folder: StrPath) -> Index:
    """Open an index folder, after checking that every file in it is as it was written."""
    manifest = read_manifest(folder)
    try:
        data = Path(folder) / manifest["data"]
        for name, expected in manifest["checksums"].items():
            if checksum(data / name) != expected:
                raise ValueError(f"{name} has changed since it was written")
        return _read_data(data, manifest)
    except (OSError, RuntimeError, ValueError, KeyError, TypeError, AttributeError) as error:
        if read_manifest(folder) != manifest:  # a writer got in between
            return load_index(folder)
        if isinstance(error, NosolinkError):
            raise
        if isinstance(error, PermissionError):
            raise NosolinkError(f"{error.filename}: {error.strerror}") from error
        raise NosolinkError(f"{folder}: the index is damaged ({error}); build it again") from error


def read_manifest(folder: StrPath) -> dict[str, Any]:
    path = Path(folder) / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if Path(folder).is_dir() else "no such folder"
        if Path(folder).is_file():
            cause = "it is a file; `nosolink build` makes an index of a vocabulary"
        raise NosolinkError(f"{folder}: not an index ({cause})")
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        newer = manifest["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise NosolinkError(f"{path}: the index is damaged ({error}); build it again") from error
    if newer:
        raise NosolinkError(
            f"{folder}: index format {manifest['format']} is newer than this release reads "
            f"({FORMAT}); upgrade nosolink"
        )
    return manifest


def _read_data(data: Path, manifest: dict[str, Any]) -> Index:
    columns = json.loads((data / "strings.json").read_bytes())
    columns |= load_file(data / "arrays.safetensors")
    details = [(id_, name, tuple(others)) for id_, name, others in columns["details"]]
    encoder = load_encoder(data / "encoder")
    origin: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in manifest["origin"].items()
    }
    own, reference = manifest["scale"]
    return Index(
        concepts=ConceptTable(details, (data / "concepts.json").read_bytes()),
        names=Names(*(columns[field.name] for field in fields(Names))),
        profile=Profile(*(columns[field.name] for field in fields(Profile))),
        store=faiss.read_index(str(data / "vectors.faiss"), faiss.IO_FLAG_MMAP_IFC),
        encoder=encoder,
        scale=[own, reference],
        provenance=Provenance.from_json(json.loads((data / "provenance.json").read_bytes())),
        origin=Origin(**origin),
        stamp=hashlib.sha256(json.dumps(manifest["checksums"]).encode()).hexdigest(),
    )


def checksum(path: Path) -> str:
    """CRC-32, which finds damage at the speed of the disk."""
    value = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            value = zlib.crc32(block, value)
    return f"crc32:{value:08x}"
