"""An index in memory."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nosolink.data.concepts import Vocabulary
from nosolink.data.provenance import Provenance
from nosolink.encoder import Encoder
from nosolink.indexer.concepts import ConceptTable
from nosolink.indexer.names import Names
from nosolink.indexer.profile import Profile
from nosolink.indexer.rows import Source


@dataclass(frozen=True)
class Origin:
    """What an index was built from: file names, and SHA-256 checksums of their content.

    The encoder's checksum is that of its saved files, so an index has one once it is saved.
    """

    vocabulary: str
    vocabulary_checksum: str
    corpora: tuple[str, ...] = ()
    additions: tuple[str, ...] = ()
    encoder: str = "memory"
    encoder_checksum: str | None = None


@dataclass(frozen=True, eq=False)
class Index:
    """Concepts, their names, and the names' vectors in a FAISS `store`. It never changes.

    `provenance` covers the corpus mentions among the names; the encoder has its own.
    `scale` maps the encoder's scores to the shipped encoder's; see `indexer.scale`.
    `stamp` is a checksum of the files that it was read from, if it was read.
    """

    concepts: ConceptTable
    names: Names
    profile: Profile
    store: Any
    encoder: Encoder
    scale: list[list[float]]
    provenance: Provenance
    origin: Origin
    stamp: str | None = None

    def counts(self) -> dict[str, int]:
        """A concept's names or mentions that normalize alike count as one."""
        rows = np.bincount(self.names.sources, minlength=len(Source)).tolist()
        return {
            "concepts": len(self.ids),
            "names": rows[Source.PREFERRED] + rows[Source.SYNONYM],
            "corpus_mentions": rows[Source.MENTION],
            "corrections": len(self.names.corrections()),
            "vectors": self.store.ntotal,
        }

    def describe(self) -> dict[str, Any]:
        """What it holds and what it was built from, as `nosolink info` prints it."""
        prefixes = Counter(id_[: id_.find(":") + 1] or "(none)" for id_ in self.ids)
        return {
            **self.counts(),
            "id_prefixes": dict(prefixes.most_common()),
            **asdict(self.origin),
            "architecture": self.encoder.architecture,
            "dimensions": self.store.d,
        }

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The concepts as objects, which linking itself can do without."""
        return Vocabulary.from_json(self.concepts.packed)

    @cached_property
    def ids(self) -> list[str]:
        return [id_ for id_, _, _ in self.concepts.details]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {id_: position for position, id_ in enumerate(self.ids)}

    @cached_property
    def findable(self) -> int:
        """How many concepts have a name with a letter or digit in it."""
        return len(np.unique(self.names.concepts))
