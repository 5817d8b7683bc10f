"""BioSyn's protocol (Sung et al. 2020), on its preprocessed files: for comparing with papers.

It is lenient: see docs/evaluation.md.
"""

import json
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from nosolink.data.concepts import Concept, prefixed
from nosolink.data.files import StrPath, read_lines
from nosolink.encoder import Encoder
from nosolink.errors import NosolinkError
from nosolink.indexer import build_index
from nosolink.native import faiss
from nosolink.search import Linker

RANKS = (1, 5)
_TIES = 64  # rows fetched for a part: reorderings of one name tie, and there may be dozens


class DictionaryEntry(NamedTuple):
    ids: frozenset[str]
    name: str


class SplitMention(NamedTuple):
    """A mention, in the parts that BioSyn split it into, and the gold ids of the whole."""

    parts: tuple[str, ...]
    gold: frozenset[str]


@dataclass(frozen=True)
class Dataset:
    dictionary: Sequence[DictionaryEntry]
    queries: Sequence[SplitMention]

    @classmethod
    def read(cls, path: StrPath, split: str = "test") -> Self:
        """Read `SPLIT_dictionary.txt` and `processed_SPLIT/` from a folder or a tar archive."""
        dictionary, queries = [], []
        for name, text in _files(
            Path(path), f"{split}_dictionary.txt", f"processed_{split}/*.concept"
        ):
            for number, line in enumerate(text.splitlines(), 1):
                match line.strip().split("||"):
                    case [ids, words] if name.endswith(".txt"):
                        dictionary.append(DictionaryEntry(frozenset(ids.split("|")), words))
                    case [_, _, _, mention, ids]:
                        queries.append(SplitMention(_split(mention), frozenset(_split(ids))))
                    case cells if any(cells):
                        raise NosolinkError(f"{path}: {name}, line {number}: not BioSyn's format")
        if not dictionary or not queries:
            raise NosolinkError(f"{path}: expected {split}_dictionary.txt and processed_{split}/")
        return cls(dictionary, queries)

    @property
    def parts(self) -> list[str]:
        """The distinct texts to rank rows for."""
        return list({part: None for query in self.queries for part in query.parts})

    def score(self, ranked: Mapping[str, Sequence[Iterable[str]]]) -> dict[int, float]:
        """Accuracy at each of `RANKS`, given the ids of each part's rows, best first."""
        return _accuracy([(q.gold, ranked[part]) for part in q.parts] for q in self.queries)


def evaluate_encoder(encoder: Encoder, dataset: Dataset) -> dict[int, float]:
    """Accuracy with the dictionary's rows ranked by cosine, as in the papers.

    Of rows that tie, one spelled like the query comes first, and then the earlier.
    """
    rows = dataset.dictionary
    parts = dataset.parts
    vectors = encoder.encode([row.name for row in rows])
    found = faiss.knn(
        encoder.encode(parts), vectors, min(_TIES, len(rows)), faiss.METRIC_INNER_PRODUCT
    )
    ranked = {}
    for part, scores, places in zip(parts, *(array.tolist() for array in found), strict=True):
        hits = zip(scores, places, strict=True)
        order = sorted((-round(score, 5), rows[at].name != part, at) for score, at in hits)
        ranked[part] = [rows[at].ids for *_, at in order]
    return dataset.score(ranked)


def evaluate_linker(encoder: Encoder, dataset: Dataset) -> dict[int, float]:
    """The same with `Linker` doing the ranking, which offers one row for each set of ids."""
    names = defaultdict(list)
    for row in dataset.dictionary:
        names[row.ids].append(row.name)
    labels = {"|".join(sorted(map(prefixed, ids))): ids for ids in names}
    concepts = [Concept(label, tuple(names[ids])) for label, ids in labels.items()]
    linker = Linker(build_index(concepts, encoder=encoder))
    links = linker.link_many(dataset.parts, top_k=max(RANKS), threshold=0, single=True)
    return dataset.score({link.text: [labels[c.id] for c in link.candidates] for link in links})


def evaluate_published(path: StrPath) -> dict[int, float]:
    """Score a `predictions_eval.json` that BioSyn wrote, ignoring its own verdicts."""
    queries = json.loads("".join(line for _, line in read_lines(path)))["queries"]
    return _accuracy(
        [
            (_split(part["golden_cui"]), [row["cui"].split("|") for row in part["candidates"]])
            for part in query["mentions"]
        ]
        for query in queries
    )


def _accuracy(
    queries: Iterable[Iterable[tuple[Iterable[str], Sequence[Iterable[str]]]]],
) -> dict[int, float]:
    """Each query lists its parts: the gold ids, and the ids of each ranked row.

    A query is right at k if every part has a row in its top k that shares an id with the gold.
    """
    depths = [max(_first_hit(set(gold), rows) for gold, rows in parts) for parts in queries]
    return {k: sum(depth <= k for depth in depths) / len(depths) for k in RANKS}


def _first_hit(gold: set[str], rows: Sequence[Iterable[str]]) -> float:
    return next((at for at, ids in enumerate(rows, 1) if not gold.isdisjoint(ids)), float("inf"))


def _split(cell: str) -> tuple[str, ...]:
    return tuple(re.split(r"[|+]", cell))


def _files(path: Path, *patterns: str) -> list[tuple[str, str]]:
    """The name and text of each file that matches, in order of name."""
    try:
        if path.is_dir():
            found: Mapping[str, bytes] = {
                file.name: file.read_bytes() for pattern in patterns for file in path.glob(pattern)
            }
        else:
            with tarfile.open(path) as archive:
                found = {
                    member.name: file.read()
                    for member in archive
                    if any(map(PurePosixPath(member.name).match, patterns))
                    and (file := archive.extractfile(member))
                }
        return [(name, found[name].decode("utf-8-sig")) for name in sorted(found)]
    except (tarfile.TarError, EOFError, UnicodeDecodeError) as error:
        raise NosolinkError(f"{path}: not a folder or tar archive of BioSyn's files") from error
