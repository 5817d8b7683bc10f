"""The index folder.

`index.json` names one subfolder of data and holds a checksum of each file in it. A change writes
a new subfolder and then swaps `index.json`, so a reader or a crash meets one whole index or the
other, on any file system.
"""

import hashlib
import json
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import faiss
import pyarrow as pa
import pyarrow.parquet as pq
from safetensors.numpy import load_file, save

from nosolink.data.files import StrPath, staged
from nosolink.data.parquet import read_table
from nosolink.data.provenance import Provenance
from nosolink.encoder import load_encoder
from nosolink.errors import NosolinkError
from nosolink.indexer.index import Index, Origin
from nosolink.indexer.names import Names
from nosolink.indexer.profile import Profile

FORMAT = 1
MANIFEST = "index.json"


def check_output(folder: StrPath, *, replace: bool = False) -> None:
    """Refuse a folder that holds anything, unless it is an index and `replace` was asked for."""
    path = Path(folder)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    if not ((path / MANIFEST).is_file() and _generations(path)):
        raise NosolinkError(f"{folder} already exists and is not an index; choose another output")
    if not replace:
        raise NosolinkError(f"{folder} already holds an index; use --force to replace it")


def save_index(index: Index, folder: StrPath, *, replace: bool = False) -> None:
    """Write an index folder, whole or not at all."""
    check_output(folder, replace=replace)
    if (Path(folder) / MANIFEST).exists():
        with writing(folder):
            write_generation(index, Path(folder))
    else:
        with staged(folder) as scratch:
            write_generation(index, scratch)


@contextmanager
def writing(folder: StrPath) -> Iterator[None]:
    """Be the one writer of an existing index. The lock ends with its process."""
    from filelock import FileLock  # slow to import, and readers need no lock

    with FileLock(Path(folder) / ".lock"):
        yield


def write_generation(index: Index, folder: Path) -> None:
    """Make `index` the content of `folder`. Call it inside `writing` if others can see it."""
    data = folder / f"data-{secrets.token_hex(8)}"
    with staged(data) as scratch:
        _write_data(index, scratch)
    files = sorted(path for path in data.rglob("*") if path.is_file())
    manifest = {
        "format": FORMAT,
        "data": data.name,
        "origin": asdict(index.origin),
        "scale": index.scale,
        "checksums": {path.relative_to(data).as_posix(): checksum(path) for path in files},
    }
    with staged(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(manifest, indent=2))
    for old in _generations(folder) - {data}:
        shutil.rmtree(old, ignore_errors=True)  # Windows keeps what a reader has mapped


def _generations(folder: Path) -> set[Path]:
    name = "data-" + "[0-9a-f]" * 16
    return {*folder.glob(name), *folder.glob(f".{name}.*.partial")}


def _write_data(index: Index, data: Path) -> None:
    data.mkdir()
    names, profile = dict(vars(index.names)), dict(vars(index.profile))
    tables = {
        "concepts": index.concepts,
        "names": pa.table({"key": names.pop("keys"), "text": names.pop("texts")}),
        "words": pa.table({"word": pa.array(profile.pop("words"), pa.string())}),
    }
    for name, table in tables.items():
        pq.write_table(table, data / f"{name}.parquet", use_dictionary=False)
    (data / "arrays.safetensors").write_bytes(save(names | profile))
    (data / "provenance.json").write_text(json.dumps(index.provenance.to_json()))
    with (data / "vectors.faiss").open("wb") as file:
        faiss.write_index(index.store, faiss.PyCallbackIOWriter(file.write))
    index.encoder.save(data / "encoder")


def load_index(folder: StrPath) -> Index:
    """Open an index folder, after checking that every file in it is as it was written."""
    manifest = read_manifest(folder)
    try:
        data = Path(folder) / manifest["data"]
        for name, expected in manifest["checksums"].items():
            if checksum(data / name) != expected:
                raise ValueError(f"{name} has changed since it was written")
        return _read_data(data, manifest)
    except (OSError, RuntimeError, ValueError, KeyError, TypeError) as error:
        if read_manifest(folder) != manifest:  # a writer got in between
            return load_index(folder)
        if isinstance(error, NosolinkError):
            raise
        raise NosolinkError(f"{folder}: the index is damaged ({error}); build it again") from error


def read_manifest(folder: StrPath) -> dict[str, Any]:
    path = Path(folder) / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if Path(folder).exists() else "no such folder"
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
    names = read_table(data / "names.parquet")
    columns: dict[str, Any] = load_file(data / "arrays.safetensors") | {
        "keys": names["key"].to_pylist(),
        "texts": names["text"].to_pylist(),
        "words": read_table(data / "words.parquet")["word"].to_pylist(),
    }
    encoder = load_encoder(data / "encoder")
    origin = manifest["origin"]
    return Index(
        concepts=read_table(data / "concepts.parquet"),
        names=Names(*(columns[field.name] for field in fields(Names))),
        profile=Profile(*(columns[field.name] for field in fields(Profile))),
        store=faiss.read_index(str(data / "vectors.faiss"), faiss.IO_FLAG_MMAP_IFC),
        encoder=encoder,
        scale=manifest["scale"],
        provenance=Provenance.from_json(json.loads((data / "provenance.json").read_bytes())),
        origin=Origin(**origin | {"corpora": tuple(origin["corpora"])}),
        stamp=hashlib.sha256(json.dumps(manifest["checksums"]).encode()).hexdigest(),
    )


def checksum(path: Path) -> str:
    """CRC-32, which finds damage at the speed of the disk."""
    value = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            value = zlib.crc32(block, value)
    return f"crc32:{value:08x}"
