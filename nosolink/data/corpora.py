"""Annotated corpora: reading them, and what they teach."""

import logging
from collections.abc import Iterable, Iterator

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.articles import read_documents
from nosolink.data.documents import Document
from nosolink.data.files import StrPath
from nosolink.errors import NosolinkError

log = logging.getLogger(__name__)

_ASTRAY = 0.02  # public corpora have a few slips


def read_corpus(*paths: StrPath) -> list[Document]:
    """Read files or folders of annotated articles, keeping one copy of any that is repeated."""
    documents: dict[Document, None] = {}
    for path in paths:
        read = dict.fromkeys(read_documents(path))
        if not any(mention.ids for document in read for mention in document.mentions):
            raise NosolinkError(f"{path}: holds no disease annotation with an id")
        documents |= read
    return list(documents)


def read_spans(*paths: StrPath) -> list[Document]:
    """As `read_corpus`, for a finder: annotations need no ids, but their offsets must be true."""
    documents: dict[Document, None] = {}
    for path in paths:
        read = dict.fromkeys(read_documents(path))
        if not (mentions := [(d, mention) for d in read for mention in d.mentions]):
            raise NosolinkError(f"{path}: holds no disease annotation")
        astray = [(d, m) for d, m in mentions if d.text[m.start : m.end].split() != m.text.split()]
        if len(astray) > _ASTRAY * len(mentions):
            article, first = astray[0]
            log.warning(
                f"Warning: {path}: {len(astray):,} of {len(mentions):,} annotations are not at "
                f"their offsets, which count characters; see article {article.id} at {first.start}"
            )
        documents |= read
    return list(documents)


def labelled_mentions(documents: Iterable[Document]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each mention that has ids, with its article's short forms written out.

    The parts of a composite follow it, where the corpus gives them.
    """
    for document in documents:
        abbreviations = Abbreviations(document.text)
        for mention in document.mentions:
            if mention.ids:
                yield abbreviations.expand(mention.text), mention.ids
            for part, id_ in zip(mention.parts, mention.ids, strict=False):
                yield abbreviations.expand(part), (id_,)
