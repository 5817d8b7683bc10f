"""An index in memory."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nosolink.data.concepts import Vocabulary
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.contents import Contents
from nosolink.indexer.names import Names
from nosolink.indexer.rows import NameKind
from nosolink.indexer.statistics import Statistics
from nosolink.indexer.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Index(Contents):
    """Concepts, their names, the words of those, and the names' vectors. It never changes.

    `stamp` is a checksum of the files that it was read from, if it was read.
    """

    concepts: ConceptTable
    names: Names
    words: list[str]
    vectors: Vectors
    stamp: str | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        """The concepts as objects, which linking itself can do without."""
        return self.concepts.vocabulary

    @property
    def ids(self) -> list[str]:
        return self.concepts.ids

    @cached_property
    def statistics(self) -> Statistics:
        return Statistics(self.concepts, self.names, self.words)

    def counts(self) -> dict[str, int]:
        """A concept's names or mentions that normalize alike count as one."""
        rows = np.bincount(self.names.kinds, minlength=len(NameKind)).tolist()
        return {
            "concepts": len(self.ids),
            "names": sum(rows[NameKind.PREFERRED : NameKind.MENTION]),
            "corpus_mentions": rows[NameKind.MENTION],
            "corrections": len({correction.mention for correction in self.corrections}),
            "vectors": len(self.vectors),
        }

    def describe(self) -> dict[str, Any]:
        """What it holds and what it was built from, as `nosolink info` prints it."""
        prefixes = Counter(id_[: id_.find(":") + 1] or "(none)" for id_ in self.ids)
        return {
            **self.counts(),
            "id_prefixes": dict(prefixes.most_common()),
            "releases": dict(self.concepts.releases),
            **asdict(self.origin),
            "architecture": self.encoder.architecture,
            "dimensions": self.vectors.store.d,
        }
