"""What an encoder or an index has learned from, so that evaluation can tell seen from unseen."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Self

from nosolink.data.documents import Document


def fingerprint(text: str) -> str:
    """A short digest of lower-cased text. It tells an article or mention without quoting it."""
    return hashlib.blake2b(" ".join(text.lower().split()).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Provenance:
    """Fingerprints of `articles` and `mentions`, and ids of concepts.

    `concepts` had a name or a mention in the material; `mentioned` had a mention.
    """

    articles: frozenset[str] = frozenset()
    mentions: frozenset[str] = frozenset()
    concepts: frozenset[str] = frozenset()
    mentioned: frozenset[str] = frozenset()

    @classmethod
    def of(cls, documents: Iterable[Document], concepts: Iterable[str] = ()) -> Self:
        documents = list(documents)
        mentions = [m for document in documents for m in document.mentions if m.ids]
        mentioned = frozenset(id_ for mention in mentions for id_ in mention.ids)
        return cls(
            frozenset(fingerprint(document.text) for document in documents),
            frozenset(fingerprint(mention.text) for mention in mentions),
            mentioned.union(concepts),
            mentioned,
        )

    def __or__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, f.name) | getattr(other, f.name) for f in fields(self)))

    def to_json(self) -> dict[str, list[str]]:
        return {field.name: sorted(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_json(cls, data: Mapping[str, list[str]]) -> Self:
        return cls(*(frozenset(data[field.name]) for field in fields(cls)))
