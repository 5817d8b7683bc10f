"""Reading and writing index format 2. docs/indexes.md describes the folder.

The files hold what is written, and beside it the tables that were derived from that. The tables
only save time: if `DERIVATION` has changed since, they are derived again.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save

from nosolink.arrays import Ints
from nosolink.background import BackgroundCall
from nosolink.data import text
from nosolink.data.concepts import Concept, Correction, Vocabulary
from nosolink.data.provenance import Provenance
from nosolink.encoder import Encoder, load_encoder
from nosolink.indexer.additions import Additions
from nosolink.indexer.build import Encode, derive_index, reusing
from nosolink.indexer.concepts import ConceptTable, citing, from_line, to_line
from nosolink.indexer.contents import Contents, CorpusMention, Origin
from nosolink.indexer.extend import with_additions
from nosolink.indexer.folder import Manifest, commit, files, verify
from nosolink.indexer.index import Index
from nosolink.indexer.names import Names, form_digests
from nosolink.indexer.store_file import read_store, write_store
from nosolink.indexer.vectors import Vectors, exact_store

# Raise "tables" with any change to what a concept table or a name table holds.
DERIVATION = {"normalizer": text.VERSION, "tables": 2}

_NAME_ARRAYS = ("concepts", "kinds", "uses", "joint", "vectors", "short", "known", "forms", "words")
_PIECE = 4096


def write(index: Index, folder: Path, encoder: Path | None = None) -> None:
    """Make `index` the content of `folder`. `encoder` is a saved copy of the index's own."""

    def fill(data: Path, name: str) -> Manifest:
        with BackgroundCall(_write_vectors, index.vectors.merged(), data) as vectors:
            _write_lists(data, index.concepts.lines, index.corrections)
            (data / "mentions.json").write_text(json.dumps(index.mentions))
            (data / "provenance.json").write_text(json.dumps(index.provenance.to_json()))
            _write_tables(data, index)
            if encoder:
                _copy(encoder, data / "encoder")
            else:
                index.encoder.save(data / "encoder")
        vectors.result()
        return {
            "format": 2,
            **DERIVATION,
            "data": name,
            "added": None,
            "origin": asdict(index.origin) | {"encoder_checksum": _sha256(data / "encoder")},
            "releases": index.concepts.releases,
            "scale": index.scale,
            "checksums": {},
        }

    commit(folder, fill)


def read(folder: Path, manifest: Manifest) -> Index:
    verify(folder, manifest["checksums"])
    data = folder / manifest["data"]
    mentions = json.loads((data / "mentions.json").read_bytes())
    own, reference = manifest["scale"]
    contents = Contents(
        mentions=[CorpusMention(text, *map(tuple, lists)) for text, *lists in mentions],
        corrections=_read_corrections(data),
        encoder=load_encoder(data / "encoder"),
        scale=[own, reference],
        provenance=Provenance.from_json(json.loads((data / "provenance.json").read_bytes())),
        origin=Origin.from_json(manifest["origin"]),
    )
    lines, vectors, releases = _read_lines(data), _read_vectors(data), manifest["releases"]
    strings = json.loads((data / "tables.json").read_bytes())
    arrays = load_file(data / "tables.safetensors")
    if is_current(manifest):
        details = [(id_, name, tuple(others)) for id_, name, others in strings["details"]]
        index = Index(
            **vars(contents),
            concepts=ConceptTable(lines, details, arrays["parents"], arrays["citations"], releases),
            names=Names(strings["keys"], strings["texts"], *(arrays[n] for n in _NAME_ARRAYS)),
            words=strings["words"],
            vectors=vectors,
        )
    else:
        rows = dict(zip(strings["keys"], arrays["vectors"].tolist(), strict=True))
        vocabulary = Vocabulary(map(from_line, lines), releases)
        index = derive_index(vocabulary, contents, reusing(vectors, rows, contents.encoder))
    if not manifest["added"]:
        return index
    added = folder / manifest["added"]
    return with_additions(index, _read_additions(added), _added_vectors(added, index.encoder))


def is_current(manifest: Manifest) -> bool:
    """Whether a folder's tables are what this release would derive."""
    return manifest.items() >= {"format": 2, **DERIVATION}.items()


class Appender:
    """Adds to a current folder, and reads no more of it than that takes."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest, self._data = folder, manifest, folder / manifest["data"]
        unread = (f"{self._data.name}/vectors.faiss", f"{self._data.name}/tables.json")
        verify(folder, {f: sum_ for f, sum_ in manifest["checksums"].items() if f not in unread})
        self._added = manifest["added"] and folder / manifest["added"]
        self._lines = _read_lines(self._data)
        self.earlier = _read_additions(self._added) if self._added else Additions()
        self.corrections = _read_corrections(self._data) + self.earlier.corrections
        self.encoder = load_encoder(self._data / "encoder")

    def citing(self, ids: list[str]) -> list[Concept]:
        """The concepts that hold any of these ids, and some more."""
        return self._as_added_to(citing(self._lines, self._array("citations"), ids))

    def named(self, keys: list[str]) -> list[Concept]:
        """The concepts that have a name with any of these keys, and some more."""
        rows = np.isin(self._array("forms"), form_digests(map(self.encoder.canonical, keys)))
        positions = np.unique(self._array("concepts")[rows]).tolist()
        return self._as_added_to([from_line(self._lines[position]) for position in positions])

    def _as_added_to(self, concepts: list[Concept]) -> list[Concept]:
        return list(({c.id: c for c in concepts} | self.earlier.concepts).values())

    def _array(self, name: str) -> Ints:
        with safe_open(self._data / "tables.safetensors", "numpy") as arrays:
            return np.asarray(arrays.get_tensor(name))

    def append(self, more: Additions, source: str) -> None:
        """Write all the additions so far as one small subfolder, in place of the last one."""
        additions, encoder = self.earlier + more, self.encoder
        encode = _added_vectors(self._added, encoder) if self._added else encoder.encode_keys
        origin = Origin.from_json(self._manifest["origin"])
        checksums = self._manifest["checksums"].items()

        def fill(data: Path, name: str) -> Manifest:
            keys = additions.keys()
            lines = list(map(to_line, additions.concepts.values()))
            _write_lists(data, lines, additions.corrections)
            (data / "keys.json").write_text(json.dumps(keys))
            _write_vectors(exact_store(encode(keys)), data)
            return self._manifest | {
                "added": name,
                "origin": asdict(replace(origin, additions=(*origin.additions, source))),
                "checksums": {f: sum_ for f, sum_ in checksums if f.startswith(self._data.name)},
            }

        commit(self._folder, fill)


def _write_lists(data: Path, lines: list[bytes], corrections: list[Correction]) -> None:
    with (data / "concepts.jsonl").open("wb") as file:
        file.writelines(line + b"\n" for line in lines)
    rows = [(c.mention, c.ids, c.match, c.loose) for c in corrections]
    (data / "corrections.json").write_text(json.dumps(rows))


def _read_lines(data: Path) -> list[bytes]:
    return (data / "concepts.jsonl").read_bytes().splitlines()


def _read_corrections(data: Path) -> list[Correction]:
    rows = json.loads((data / "corrections.json").read_bytes())
    return [Correction(mention, tuple(ids), "", *flags) for mention, ids, *flags in rows]


def _read_additions(data: Path) -> Additions:
    concepts = map(from_line, _read_lines(data))
    return Additions({concept.id: concept for concept in concepts}, _read_corrections(data))


def _added_vectors(data: Path, encoder: Encoder) -> Encode:
    keys = json.loads((data / "keys.json").read_bytes())
    if not keys:  # corrections alone, or names without a letter or digit
        return encoder.encode_keys
    return reusing(_read_vectors(data), {key: row for row, key in enumerate(keys)}, encoder)


def _write_vectors(store: Any, data: Path) -> None:
    write_store(store, data / "vectors.faiss")


def _read_vectors(data: Path) -> Vectors:
    return Vectors.of(read_store(data / "vectors.faiss"))


def _write_tables(data: Path, index: Index) -> None:
    concepts, names = index.concepts, index.names
    with (data / "tables.json").open("w") as file:
        file.writelines(
            _json_pieces(
                details=concepts.details, keys=names.keys, texts=names.texts, words=index.words
            )
        )
    arrays = {name: getattr(names, name) for name in _NAME_ARRAYS}
    arrays |= {"parents": concepts.parents, "citations": concepts.citations}
    packed = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    (data / "tables.safetensors").write_bytes(packed)


def _json_pieces(**columns: list[Any]) -> Iterator[str]:
    """Their JSON a little at a time, which saves memory and lets other threads run."""
    opening = "{"
    for name, values in columns.items():
        yield f'{opening}"{name}":['
        for number, piece in enumerate(batched(values, _PIECE, strict=False)):
            items = json.dumps(piece, separators=(",", ":"))[1:-1]
            yield f",{items}" if number else items
        opening = "],"
    yield "]}"


def _copy(folder: Path, target: Path) -> None:
    # Not `copytree`, which copies read-only modes and turns a full disk into a list of strings.
    for name in files(folder):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, target / name)


def _sha256(folder: Path) -> str:
    """The digest of what `sha256sum` prints for the folder's files, in order of name."""
    listing = hashlib.sha256()
    for name in files(folder):
        with (folder / name).open("rb") as file:
            listing.update(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {name}\n".encode())
    return listing.hexdigest()
