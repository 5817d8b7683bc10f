"""Annotated corpora: reading them, and what they teach."""

from collections.abc import Iterable, Iterator

from nosolink.data.abbreviations import Abbreviations
from nosolink.data.articles import read_documents
from nosolink.data.documents import Document
from nosolink.data.files import StrPath
from nosolink.errors import NosolinkError


def read_corpus(*paths: StrPath) -> list[Document]:
    """Read files or folders of annotated articles, keeping one copy of any that is repeated."""
    documents: dict[Document, None] = {}
    for path in paths:
        read = dict.fromkeys(read_documents(path))
        if not any(mention.ids for document in read for mention in document.mentions):
            raise NosolinkError(f"{path}: holds no disease annotation with an id")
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
