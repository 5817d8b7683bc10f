"""Adding to an index folder."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.files import StrPath
from nosolink.data.text import normalize
from nosolink.indexer import format_2
from nosolink.indexer.additions import Additions, resolve_additions
from nosolink.indexer.concepts import citing
from nosolink.indexer.corrections import Corrections
from nosolink.indexer.extend import with_additions
from nosolink.indexer.folder import reading, writing
from nosolink.indexer.index import Index
from nosolink.indexer.store import load_index, readable_manifest
from nosolink.indexer.vectors import QUANTIZE_FROM

# Appended names are merged in at every load, and scanned exactly, so they must stay few.
_MOST_APPENDED = QUANTIZE_FROM


@dataclass(frozen=True)
class Added:
    """How much was new to an index. `shared` lists the new names that another concept has too."""

    changed: bool
    concepts: int
    names: int
    corrections: int
    shared: list[str]


def add_to_index(
    folder: StrPath,
    concepts: Iterable[Concept] = (),
    corrections: Corrections = (),
    *,
    source: str = "memory",
) -> Added:
    """Add concepts, synonyms and corrections to a folder, whole or not at all.

    `corrections` maps a mention to the id or ids that it means, or to None, whatever any name or
    earlier correction says. Writers take turns, and each starts from what the last one left.
    """
    readable_manifest(folder)  # so that no lock is left in a folder that is no index
    with writing(folder):
        manifest = readable_manifest(folder)
        target: format_2.Appender | _Rewriter
        with reading(folder):
            current = format_2.is_current(manifest)
            target = format_2.Appender(Path(folder), manifest) if current else _Rewriter(folder)
        more, held = resolve_additions(concepts, corrections, target.citing, target.corrections)
        report = _report(more, held, target.named(more.keys()))
        if more:
            if current and len((target.earlier + more).keys()) >= _MOST_APPENDED:
                target = _Rewriter(folder)
            target.append(more, source)
    return report


class _Rewriter:
    """What an `Appender` does, by loading the whole index and writing it again."""

    earlier = Additions()

    def __init__(self, folder: StrPath) -> None:
        self._folder = Path(folder)
        self._index: Index = load_index(folder)
        self.corrections = self._index.corrections

    def citing(self, ids: list[str]) -> list[Concept]:
        return citing(self._index.concepts.lines, self._index.concepts.citations, ids)

    def named(self, keys: list[str]) -> list[Concept]:
        wanted = set(keys)
        positions = {row.concept for row in self._index.names if row.key in wanted}
        return [self._index.concepts[position] for position in positions]

    def append(self, more: Additions, source: str) -> None:
        index = with_additions(self._index, more, self._index.encoder.encode_keys)
        origin = replace(index.origin, additions=(*index.origin.additions, source))
        format_2.write(replace(index, origin=origin), self._folder, index.encoder.folder)


def _report(more: Additions, held: Vocabulary, namesakes: list[Concept]) -> Added:
    def keys(concept: Concept) -> dict[str, str]:
        return {key: name for name in concept.names if (key := normalize(name))}

    before = {concept.id: keys(concept) for concept in held if concept.id in more.concepts}
    after = {id_: keys(c) for id_, c in ({c.id: c for c in namesakes} | more.concepts).items()}
    holders = Counter(key for names in after.values() for key in names)
    new = [
        (key, name)
        for id_ in more.concepts
        for key, name in after[id_].items()
        if key not in before.get(id_, ())
    ]
    shared = [name for key, name in new if holders[key] > 1]
    concepts = len(more.concepts) - len(before)
    return Added(bool(more), concepts, len(new), len(more.corrections), shared)
