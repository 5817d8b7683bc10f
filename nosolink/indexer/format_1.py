"""Reading index format 1, which release 0.1.0 wrote. docs/indexes.md describes the folder.

Its keys came from the first normalizer, so the tables are derived again from what is written.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from safetensors.numpy import load_file

from nosolink.data.concepts import Concept, Correction, Vocabulary
from nosolink.data.provenance import Provenance
from nosolink.encoder import load_encoder
from nosolink.indexer.build import derive_index, reusing
from nosolink.indexer.contents import Contents, CorpusMention, Origin
from nosolink.indexer.folder import Manifest, verify
from nosolink.indexer.index import Index
from nosolink.indexer.store_file import read_store
from nosolink.indexer.vectors import Vectors

_CORRECTION = 0  # among the rows' sources


def read(folder: Path, manifest: Manifest) -> Index:
    data = folder / manifest["data"]
    verify(data, manifest["checksums"])
    rows = json.loads((data / "concepts.json").read_bytes())
    vocabulary = Vocabulary(Concept(id_, *map(tuple, lists)) for id_, *lists in rows)
    columns = json.loads((data / "strings.json").read_bytes())
    arrays = load_file(data / "arrays.safetensors")
    columns |= {name: arrays[name].tolist() for name in ("concepts", "sources", "uses", "joint")}

    # Corrections and corpus mentions survive only as rows of the name table.
    corrected, used = defaultdict(list), defaultdict(list)
    names = ("keys", "texts", "concepts", "sources", "uses", "joint")
    for key, text, concept, source, uses, joint in zip(*map(columns.get, names), strict=True):
        id_ = rows[concept][0]
        if source == _CORRECTION:
            corrected[text].append(id_)
        elif uses:
            used[key, None if joint else id_, uses].append((text, id_))

    own, reference = manifest["scale"]
    contents = Contents(
        mentions=list(_mentions(used)),
        corrections=[Correction(text, tuple(ids), loose=True) for text, ids in corrected.items()],
        encoder=load_encoder(data / "encoder"),
        scale=[own, reference],
        provenance=Provenance.from_json(json.loads((data / "provenance.json").read_bytes())),
        origin=Origin.from_json(manifest["origin"]),
    )
    store = read_store(data / "vectors.faiss")
    held = dict(zip(columns["keys"], arrays["vectors"].tolist(), strict=True))
    return derive_index(vocabulary, contents, reusing(Vectors.of(store), held, contents.encoder))


def _mentions(
    used: dict[tuple[str, str | None, int], list[tuple[str, str]]],
) -> Iterator[CorpusMention]:
    """The format kept how many articles use a meaning and not which, so each gets new numbers."""
    numbers = count()
    for (key, _, uses), rows in used.items():
        texts, ids = zip(*rows, strict=True)
        articles = tuple(islice(numbers, uses))
        if len(set(texts)) == 1:
            yield CorpusMention(texts[0], ids, (), articles)
        else:
            yield CorpusMention(_whole(key, " ".join(texts)), ids, texts, articles)


def _whole(key: str, parts: str) -> str:
    """A composite with parts was kept only as its key. They show where that lost a plural's "s"."""
    plurals = {word[:-1]: word for word in re.findall(r"\w+es\b", parts.lower())}
    return " ".join(plurals.get(word, word) for word in key.split())
