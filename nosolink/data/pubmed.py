"""PubMed's own XML, as its baseline files and E-utilities give it: titles and abstracts."""

import logging
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from nosolink.data.documents import Document, Passage
from nosolink.data.source import Source
from nosolink.data.xml_files import children

log = logging.getLogger(__name__)

_OPENING = re.compile(r"\s*(<[?!][^<>]*>\s*)*+<PubmedArticleSet\b")


def is_pubmed(source: Source) -> bool:
    return _OPENING.match(source.head()) is not None


def read_pubmed(source: Source) -> Iterator[Document]:
    """Stream articles and books. A text is the title, a space, and a line for each section."""
    deleted = 0
    for element in children(source, "PubmedArticleSet", "PubMed"):
        if element.tag in ("PubmedArticle", "PubmedBookArticle"):
            yield _document(element)
        else:
            deleted += len(element.findall("PMID"))
    if deleted:
        log.info(f"{source}: skipped its list of deleted citations ({deleted:,})")


def _document(article: Element) -> Document:
    title = _words(article.find(".//ArticleTitle")) or _words(article.find(".//BookTitle"))
    sections = map(_section, article.iterfind(".//Abstract/AbstractText"))
    abstract = "\n".join(filter(None, sections))
    passages = [Passage(0, title, "title")]
    if abstract:
        passages.append(Passage(len(title) + 1, abstract, "abstract"))
    return Document.of(_words(article.find("*/PMID")), passages)


def _section(element: Element) -> str:
    label, text = element.get("Label", "").strip(), _words(element)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _words(element: Element | None) -> str:
    """The text within inline markup too, without the file's own wrapping."""
    text = "" if element is None else "".join(element.itertext())
    return " ".join(filter(None, map(str.strip, text.splitlines())))
