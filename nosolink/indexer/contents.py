"""What an index holds as it was written. Everything else in an index is derived from this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.concepts import Correction, Vocabulary
from nosolink.data.documents import Document
from nosolink.data.provenance import Provenance
from nosolink.encoder import Encoder


class CorpusMention(NamedTuple):
    """Text that the numbered `articles` of a corpus use for some concepts, by primary id.

    `parts` holds the words behind each id of a composite, where the corpus gives them.
    """

    text: str
    ids: tuple[str, ...]
    parts: tuple[str, ...]
    articles: tuple[int, ...]


@dataclass(frozen=True)
class Origin:
    """What an index was built from: file names, and SHA-256 checksums of their content.

    The encoder's checksum is that of its saved files, so an index has one once it is saved.
    """

    vocabulary: str
    vocabulary_checksum: str = ""
    corpora: tuple[str, ...] = ()
    additions: tuple[str, ...] = ()
    encoder: str = "memory"
    encoder_checksum: str | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, **{key: tuple(data[key]) for key in ("corpora", "additions")}})


@dataclass(frozen=True, eq=False)
class Contents:
    """All of it but the vocabulary, which an index keeps in a table of its own.

    `corrections` have primary ids, and the latest is last. `provenance` covers the corpus; the
    encoder has its own. `scale` maps the encoder's scores to the shipped encoder's.
    """

    mentions: list[CorpusMention]
    corrections: list[Correction]
    encoder: Encoder
    scale: list[list[float]]
    provenance: Provenance
    origin: Origin


def corpus_mentions(vocabulary: Vocabulary, documents: Iterable[Document]) -> list[CorpusMention]:
    """The mentions whose concepts are all in the vocabulary, and the parts of composites."""
    articles = defaultdict(list)
    for number, document in enumerate(documents):
        for meaning in dict.fromkeys(_meanings(vocabulary, document)):
            articles[meaning].append(number)
    return [CorpusMention(*meaning, tuple(numbers)) for meaning, numbers in articles.items()]


def _meanings(
    vocabulary: Vocabulary, document: Document
) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """Each mention and each part, with its short forms written out."""
    expand = Abbreviations(document.text).expand
    for text, given, pieces in dict.fromkeys((m.text, m.ids, m.parts) for m in document.mentions):
        ids = tuple(concept.id for concept in map(vocabulary.get, given) if concept)
        if ids and len(ids) == len(given):
            parts = tuple(map(expand, pieces))
            yield expand(text), ids, parts
            yield from ((part, (id_,), ()) for part, id_ in zip(parts, ids, strict=False))
