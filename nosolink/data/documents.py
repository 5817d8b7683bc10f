"""Articles and the disease mentions marked in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from nosolink.data.concepts import prefixed

# NCBI's four subtypes all mean "disease"; telling them apart would give composites away.
_DISEASE_TYPE = re.compile(r"disease|disorder|^modifier$|^compositemention$", re.IGNORECASE)
_NO_ID = {"", "-1", "-", "none", "mesh:-1"}


@dataclass(frozen=True, slots=True)
class Annotation:
    """A marked span. `ids` is empty where the corpus gives no concept.

    `parts` holds the text behind each id of a composite, where the corpus spells that out.
    """

    start: int
    end: int
    text: str
    type: str = "Disease"
    ids: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()

    @property
    def is_disease(self) -> bool:
        return _DISEASE_TYPE.search(self.type) is not None


@dataclass(frozen=True, slots=True)
class Document:
    """An article: its text, and its annotations of every type."""

    id: str
    text: str
    annotations: tuple[Annotation, ...] = ()

    @property
    def mentions(self) -> list[Annotation]:
        """The disease annotations."""
        return [annotation for annotation in self.annotations if annotation.is_disease]


class Record(Protocol):
    """A document as its file has it, so that it can be written back with other ids."""

    @property
    def document(self) -> Document: ...

    @property
    def frame(self) -> tuple[str, str]:
        """What a file of such records has before the first and after the last."""

    def with_ids(self, ids: Sequence[Sequence[str]]) -> str:
        """The record's text, with the ids of each disease annotation replaced."""


def format_ids(ids: Sequence[str]) -> str:
    return "|".join(ids) or "-1"


def parse_ids(cell: str) -> tuple[str, ...]:
    """Split a corpus's id cell, whichever way it joins ids, and drop its marks for "none"."""
    ids = (prefixed(id_) for id_ in re.split(r"[|+,;]", cell))
    return tuple(id_ for id_ in ids if id_.lower() not in _NO_ID)
