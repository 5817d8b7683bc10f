"""A curator's corrections as they lie over an index: which of them a mention has, if any."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from nosolink.data.concepts import Concept, Correction, Vocabulary, prefixed
from nosolink.data.text import normalize
from nosolink.indexer import Index
from nosolink.indexer.corrections import holders_of, primary_id, resolved

_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")  # invisible
)
PIECE = re.compile(r"[\w\u0300-\u036f]+|\S")  # a word or a mark


class Target(NamedTuple):
    """The primary id of a concept, or None if only another vocabulary has it.

    `asked` is the id as the curator gave it, if that lies in the id space of the answers.
    """

    concept: str | None
    asked: str = ""


type Entry = tuple[Correction, tuple[Target, ...]]


def squeezed(text: str) -> str:
    """What a mention shares with all that can match it: its characters, in lower case."""
    return "".join(_plain(text).casefold().split())


def _plain(text: str) -> str:
    """Without the differences that an editor makes on its own, such as curly quotes."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def _pieces(text: str) -> list[str]:
    """Spaces count only between two words: "DVT / PE" is "DVT/PE", and "a typical" is two."""
    return PIECE.findall(_plain(text))


class Overlay:
    """An index's own corrections, and over them some `later` ones.

    `to` is the id space of the answers. `other` gives a vocabulary whose ids are valid too.
    """

    def __init__(
        self,
        index: Index,
        later: Sequence[Correction] = (),
        to: str | None = None,
        other: Callable[[], Vocabulary] | None = None,
    ) -> None:
        self._concepts, self._to, self._other_vocabulary = index.concepts, to, other
        given, meanings = resolved(later, self.target)
        self.corrections = {c.mention: c for c in index.corrections} | given
        self._targets = {
            c.ids: tuple(map(self.target, c.ids)) for c in index.corrections
        } | meanings
        self._loose = {normalize(c.mention): c.mention for c in index.corrections if c.loose}
        # By what they are squeezed to: the last mention, and the few others.
        keys = list(map(squeezed, self.corrections))
        self._last = dict(zip(keys, self.corrections, strict=True))
        self._others: dict[str, list[str]] = {}
        for key, mention in zip(keys, self.corrections, strict=True):
            if self._last[key] is not mention:
                self._others.setdefault(key, []).append(mention)

    def find(self, text: str) -> Entry | None:
        """The correction that is written most like the text. If those disagree, there is none."""
        if (key := squeezed(text)) in self._last:
            if (exact := text.strip()) in self.corrections:
                return self._entry(exact)
            alike = [*self._others.get(key, ()), self._last[key]]
            pieces, folded = _pieces(text), _pieces(text.casefold())
            near = [m for m in alike if _pieces(m) == pieces]
            near = near or [m for m in alike if _pieces(m.casefold()) == folded]
            if len({frozenset(self._entry(mention)[1]) for mention in near}) == 1:
                return self._entry(near[-1])
        loose = self._loose.get(normalize(text)) if self._loose else None
        return self._entry(loose) if loose else None

    def _entry(self, mention: str) -> Entry:
        return self.corrections[mention], self._targets[self.corrections[mention].ids]

    @cached_property
    def beginnings(self) -> set[str]:
        """The mentions, squeezed, as far as each of their pieces."""
        pieces = (PIECE.findall(_plain(mention).casefold()) for mention in self.corrections)
        return {beginning for some in pieces for beginning in accumulate(some)}

    def target(self, id_: str) -> Target:
        """What an id means here. It is an error if no vocabulary has it."""
        spelled = prefixed(id_) if self._to else ""
        asked = spelled if spelled.upper().startswith(f"{self._to}:".upper()) else ""
        if id_ in self._concepts.positions:
            return Target(id_, asked)
        vocabulary = self._concepts.vocabulary
        holders = holders_of(id_, vocabulary) or self._defaults.get(id_.upper(), [])
        if len(holders) == 1 or (holders and asked):
            return Target(self._broadest(holders), asked)
        if self._other is None:
            return Target(primary_id(id_, vocabulary))
        others = self._other.holders(id_) or _defaulting(self._other).get(id_.upper(), [])
        if not others and not holders:
            return Target(primary_id(id_, vocabulary))
        return Target(_counterpart(others, vocabulary))

    def _broadest(self, holders: list[Concept]) -> str:
        hierarchy, positions = self._concepts.hierarchy, self._concepts.positions
        ids = [concept.id for concept in holders]
        return max(ids, key=lambda id_: hierarchy.size(positions[id_])) if ids[1:] else ids[0]

    @cached_property
    def _defaults(self) -> dict[str, list[Concept]]:
        return _defaulting(self._concepts.vocabulary)

    @cached_property
    def _other(self) -> Vocabulary | None:
        return self._other_vocabulary() if self._other_vocabulary else None


def _defaulting(vocabulary: Vocabulary) -> dict[str, list[Concept]]:
    """The concepts by each id that they are only mapped to, as hypertension is to ICD's I10."""
    found: dict[str, list[Concept]] = {}
    for concept in vocabulary:
        for id_, _ in concept.xref_names:
            found.setdefault(id_.upper(), []).append(concept)
    return found


def _counterpart(others: list[Concept], vocabulary: Vocabulary) -> str | None:
    """The one concept of a vocabulary that shares a primary id with those of another."""
    ids = [id_ for other in others for id_ in (*other.ids, *other.xrefs)]
    found = {id_ for id_ in ids if id_ in vocabulary.positions}
    found = found or {c.id for other in others for c in vocabulary.holders(other.id)}
    return found.pop() if len(found) == 1 else None
