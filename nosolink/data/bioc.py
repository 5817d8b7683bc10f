"""BioC XML: a collection of documents, whose passages hold text and annotations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import (
    Element,
    ParseError,
    TreeBuilder,
    XMLParser,
    iterparse,
    tostring,
)

from nosolink.data.documents import Annotation, Document, format_ids, parse_ids
from nosolink.data.source import Source, StrPath
from nosolink.errors import NosolinkError

_PROLOG = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
_ID_KEYS = ("identifier", "mesh", "omim", "concept_id")  # corpora differ in where they put ids


@dataclass(frozen=True, slots=True)
class BioCRecord:
    """A document with the element that it was read from."""

    document: Document
    frame: tuple[str, str]
    element: Element
    mention_elements: tuple[Element, ...]

    def with_ids(self, ids: Sequence[Sequence[str]]) -> str:
        for annotation, linked in zip(self.mention_elements, ids, strict=True):
            infons = _id_infons(annotation)
            if not infons:
                infons = [Element("infon", key="identifier")]
                infons[0].tail = annotation.text
                annotation.insert(0, infons[0])
            for infon in infons:
                infon.text = format_ids(linked)
        return _text(self.element)


def read_records(source: Source) -> Iterator[BioCRecord]:
    """Stream a collection, one document at a time."""
    frame = None
    for collection, element in _documents(source):
        place = list(collection).index(element)
        if frame is None:
            head = "".join(map(_text, collection[:place]))
            frame = f"{_PROLOG}<collection>\n{head}", "</collection>\n"
        del collection[: place + 1]
        id_ = element.findtext("id", "").strip()
        try:
            yield _record(id_, element, frame)
        except ValueError as error:
            raise NosolinkError(f"{source}, document {id_}: {error}") from error
    if frame is None:
        raise NosolinkError(f"{source}: holds no BioC documents")


def read_bioc(path: StrPath) -> Iterator[Document]:
    """Read a corpus. BC5CDR annotates a composite's parts too, which are not mentions."""
    with Source(path) as source:
        for record in read_records(source):
            groups: list[tuple[Annotation, list[str]]] = []
            nodes = record.element.iter("annotation")
            for node, annotation in zip(nodes, record.document.annotations, strict=True):
                if groups and _infon(node, "compositerole") == "IndividualMention":
                    groups[-1][1].append(annotation.text)
                else:
                    groups.append((annotation, []))
            annotations = (
                replace(whole, parts=tuple(parts)) if len(parts) == len(whole.ids) > 1 else whole
                for whole, parts in groups
            )
            yield replace(record.document, annotations=tuple(annotations))


def _documents(source: Source) -> Iterator[tuple[Element, Element]]:
    parser = XMLParser(target=TreeBuilder(insert_comments=True), encoding=source.encoding)
    root, depth = None, 0
    try:
        with source.binary() as file:
            for event, element in iterparse(file, ("start", "end"), parser):
                root = element if root is None else root
                depth += 1 if event == "start" else -1
                if root.tag != "collection" or depth > 50:
                    raise ParseError("expected a <collection> of <document>s")
                if (event, depth, element.tag) == ("end", 1, "document"):
                    yield root, element
    except NosolinkError:
        raise
    except (ParseError, LookupError, ValueError) as error:  # the last two: unknown encodings
        raise NosolinkError(f"{source}: not BioC XML ({error})") from error


def _record(id_: str, element: Element, frame: tuple[str, str]) -> BioCRecord:
    annotations = {node: _annotation(node) for node in element.iter("annotation")}
    texts = (n.findtext("text") for n in element.iter() if n.tag in ("passage", "sentence"))
    text = " ".join(filter(None, texts))
    document = Document(id_, text, tuple(annotations.values()))
    mentions = tuple(node for node, annotation in annotations.items() if annotation.is_disease)
    return BioCRecord(document, frame, element, mentions)


def _annotation(element: Element) -> Annotation:
    spans = [(n.get("offset", ""), n.get("length", "")) for n in element.findall("location")]
    if not all(re.fullmatch(r"\s*\d{1,12}\s*", number) for span in spans for number in span):
        raise ValueError(f"annotation {element.get('id')} has no whole offset or length")
    start = min((int(offset) for offset, _ in spans), default=0)
    end = max((int(offset) + int(length) for offset, length in spans), default=0)
    ids = parse_ids("|".join(dict.fromkeys(infon.text or "" for infon in _id_infons(element))))
    text, type_ = element.findtext("text", "").strip(), _infon(element, "type")
    return Annotation(start, end, text, type_, ids)


def _infon(element: Element, key: str) -> str:
    infons = (n for n in element.findall("infon") if n.get("key", "").lower() == key)
    return next(((infon.text or "").strip() for infon in infons), "")


def _id_infons(annotation: Element) -> list[Element]:
    return [n for n in annotation.findall("infon") if n.get("key", "").lower() in _ID_KEYS]


def _text(element: Element) -> str:
    element.tail = "\n"
    return tostring(element, "unicode").replace("\r", "&#13;")  # a bare one would be read as \n
