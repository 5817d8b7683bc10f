"""Articles and the disease mentions marked in them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from nosolink.data.concepts import prefixed

# NCBI's four subtypes all mean "disease"; telling them apart would give composites away.
_DISEASE_TYPE = re.compile(r"disease|disorder|^modifier$|^compositemention$", re.IGNORECASE)
_NO_ID = {"", "-1", "-", "none", "mesh:-1"}
_WIDEST_GAP = 10_000  # characters between two passages


@dataclass(frozen=True, slots=True)
class Annotation:
    """A marked span. `ids` is empty where the corpus gives no concept.

    `parts` holds the text behind each id of a composite, where the corpus spells that out.
    `id_cell` is the ids as the file had them; a gene's number would pass for OMIM's in `ids`.
    """

    start: int
    end: int
    text: str
    type: str = "Disease"
    ids: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    id_cell: str = field(default="", compare=False, repr=False)

    @property
    def is_disease(self) -> bool:
        return _DISEASE_TYPE.search(self.type) is not None


class Passage(NamedTuple):
    """A title, an abstract or a paragraph, and where it starts in its document's text."""

    start: int
    text: str
    type: str = "paragraph"


@dataclass(frozen=True, slots=True)
class Document:
    """An article: its text, its annotations of every type, and its passages if they are known."""

    id: str
    text: str
    annotations: tuple[Annotation, ...] = ()
    passages: tuple[Passage, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(
        cls, id_: str, passages: Iterable[Passage], annotations: Iterable[Annotation] = ()
    ) -> Document:
        """Lay each passage at its start. One that cannot lie there follows the last, after a space.

        >>> Document.of("1", [Passage(0, "A."), Passage(4, "B."), Passage(0, "C.")]).text
        'A.  B. C.'
        """
        pieces, end = [], 0
        laid: list[Passage] = []
        for start, text, type_ in passages:
            if not end <= start <= end + _WIDEST_GAP:
                start = end + bool(laid)
            pieces += [" " * (start - end), text]
            laid.append(Passage(start, text, type_))
            end = start + len(text)
        return cls(id_, "".join(pieces), tuple(annotations), tuple(laid))

    @property
    def mentions(self) -> list[Annotation]:
        """The disease annotations."""
        return [annotation for annotation in self.annotations if annotation.is_disease]


type Described = tuple[Annotation, Mapping[str, str]]  # with more, for a format that has room


class Written(NamedTuple):
    """A record's text, and how many relations it lost with the id or the span of a disease."""

    text: str
    lost_relations: int


class Record(Protocol):
    """A document as its file has it, so that it can be written back with other ids."""

    @property
    def document(self) -> Document: ...

    @property
    def frame(self) -> tuple[str, str]:
        """What a file of such records has before the first and after the last."""

    def with_ids(self, ids: Sequence[Sequence[str]]) -> Written:
        """The record, with the ids of each disease annotation replaced."""

    def with_mentions(self, mentions: Sequence[Described]) -> Written:
        """The record, with these in place of its disease annotations."""


def format_ids(ids: Sequence[str]) -> str:
    return "|".join(ids) or "-1"


def split_ids(cell: str) -> list[str]:
    return [id_.strip() for id_ in re.split(r"[|+,;]", cell)]


def parse_ids(cell: str) -> tuple[str, ...]:
    """Split a corpus's id cell, whichever way it joins ids, and drop its marks for "none"."""
    return tuple(id_ for id_ in map(prefixed, split_ids(cell)) if id_.lower() not in _NO_ID)
