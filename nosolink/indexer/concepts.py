"""An index's concepts, in the two forms that it needs them in."""

from dataclasses import dataclass
from typing import Self

from nosolink.data.concepts import Vocabulary


@dataclass(frozen=True)
class ConceptTable:
    """`details` is all that a result shows of each concept: its id, name and other ids.

    The rest stays `packed`, as the vocabulary's JSON, until something asks for it.
    """

    details: list[tuple[str, str, tuple[str, ...]]]
    packed: bytes

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        details = [(c.id, c.name, tuple(dict.fromkeys(c.alt_ids + c.xrefs))) for c in vocabulary]
        return cls(details, vocabulary.to_json())
