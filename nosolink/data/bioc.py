"""BioC XML: a collection of documents, whose passages hold text and annotations."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from xml.etree.ElementTree import Element, SubElement, tostring

from nosolink.data.documents import (
    Annotation,
    Described,
    Document,
    Passage,
    Written,
    format_ids,
    parse_ids,
)
from nosolink.data.relations import Renaming
from nosolink.data.source import Source
from nosolink.data.xml_files import children
from nosolink.errors import NosolinkError

_PROLOG = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
_ID_KEYS = ("identifier", "mesh", "omim", "concept_id")  # corpora differ in where they put ids
_OF_THE_CONCEPT = ("normalized", "normalized_id", "name", "accession", "database", "valid")
_PLACES = re.compile(r"\d+,\d+")
_NUMBER = re.compile(r"\s*\d{1,12}\s*")
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
FRAME = f"{_PROLOG}<collection>\n<source>nosolink</source><date/><key/>\n", "</collection>\n"


@dataclass(frozen=True, slots=True)
class BioCRecord:
    """A document with the element that it was read from."""

    document: Document
    frame: tuple[str, str]
    element: Element
    mention_elements: tuple[Element, ...]

    def with_ids(self, ids: Sequence[Sequence[str]]) -> Written:
        lost = self.set_ids(ids)
        return Written(_text(self.element), lost)

    def with_mentions(self, mentions: Sequence[Described]) -> Written:
        lost = self.set_mentions(mentions)
        return Written(_text(self.element), lost)

    def set_ids(self, ids: Sequence[Sequence[str]]) -> int:
        """Change the element, and count the relations that it lost."""
        for annotation, linked in zip(self.mention_elements, ids, strict=True):
            infons = _id_infons(annotation)
            if not infons:
                infons = [Element("infon", key="identifier")]
                infons[0].tail = annotation.text
                annotation.insert(0, infons[0])
            for infon in infons:
                _set_id(annotation, infon, format_ids(linked))
        return _relate(self.element, Renaming(self.document, ids), set())

    def set_mentions(self, mentions: Sequence[Described]) -> int:
        """As `set_ids`. A span that was there keeps its id."""
        old = zip(self.document.mentions, self.mention_elements, strict=True)
        kept = {(mention.start, mention.end): node.get("id") for mention, node in old}
        taken = {node.get("id") for node in self.element.iter()}
        free = (id_ for id_ in map(str, count()) if id_ not in taken)
        ids = [kept.get((mention.start, mention.end)) or next(free) for mention, _ in mentions]
        replaced = set(self.mention_elements)
        _remove(self.element, replaced)
        _insert(self.element, self.document.passages, mentions, ids)
        # PubTator's nodes name no annotation, but count to two of them, and the order has changed.
        counting = {n for n in self.element.iter("node") if _PLACES.fullmatch(n.get("role", ""))}
        _remove(self.element, counting)
        gone = {n.get("id") for n in replaced} - {n.get("id") for n in self.element.iter()}
        renaming = Renaming.by_place(self.document, [mention for mention, _ in mentions])
        return _relate(self.element, renaming, gone - {None})


def _set_id(holder: Element, infon: Element, id_: str) -> None:
    """What PubTator says of a concept beside its id goes, if that is now another concept."""
    if parse_ids(infon.text or "") != parse_ids(id_):
        holder[:] = [child for child in holder if child.get("key") not in _OF_THE_CONCEPT]
    infon.text = id_


def _relate(document: Element, renaming: Renaming, gone: set[str | None]) -> int:
    """Give relations the new ids. Remove and count those whose concept or annotation has gone."""
    lost = set()
    for relation in document.iter("relation"):
        if any(node.get("refid") in gone for node in relation.iter("node")):
            lost.add(relation)
        for holder in list(relation.iter()):
            for infon in holder.findall("infon"):
                if infon.text and infon.get("key") not in _OF_THE_CONCEPT:
                    if (new := renaming(infon.text)) is None:
                        lost.add(relation)
                    elif new != infon.text:
                        _set_id(holder, infon, new)
    _remove(document, lost)
    return len(lost)


def as_record(document: Document) -> BioCRecord:
    """A document of another format, less its disease annotations."""
    element = Element("document")
    SubElement(element, "id").text = document.id
    for start, text, type_ in document.passages:
        passage = SubElement(element, "passage")
        SubElement(passage, "infon", key="type").text = type_
        SubElement(passage, "offset").text = str(start)
        SubElement(passage, "text").text = text
    others = tuple(a for a in document.annotations if not a.is_disease)
    ids = [str(number) for number in range(len(others))]
    _insert(element, document.passages, [(other, {}) for other in others], ids)
    return BioCRecord(replace(document, annotations=others), FRAME, element, ())


def _remove(document: Element, nodes: set[Element]) -> None:
    for parent in list(document.iter()) if nodes else ():
        parent[:] = [child for child in parent if child not in nodes]


def _insert(
    document: Element, passages: Sequence[Passage], marked: Sequence[Described], ids: list[str]
) -> None:
    """Put each annotation into the passage or sentence that it starts in."""
    holders, starts = _holders(document), [passage.start for passage in passages]
    for id_, (annotation, more) in zip(ids, marked, strict=True):
        place = max(bisect_right(starts, annotation.start) - 1, 0)
        offset = annotation.start - starts[place] + _offset(holders[place])
        holders[place].append(_element(id_, annotation, offset, more))
    for holder in holders:  # relations come last
        holder[:] = sorted(holder, key=lambda child: child.tag == "relation")


def _element(id_: str, annotation: Annotation, offset: int, more: Mapping[str, str]) -> Element:
    element = Element("annotation", id=id_)
    ids = annotation.id_cell or format_ids(annotation.ids)
    infons = {"type": annotation.type, "identifier": ids, **more}
    for key, value in infons.items():
        SubElement(element, "infon", key=key).text = value
    length = annotation.end - annotation.start
    SubElement(element, "location", offset=str(offset), length=str(length))
    SubElement(element, "text").text = annotation.text
    element.tail = "\n"
    return element


def _holders(document: Element) -> list[Element]:
    """The passages and sentences that have text."""
    return [
        n
        for n in document.iter()
        if n.tag in ("passage", "sentence") and n.find("text") is not None
    ]


def _offset(holder: Element) -> int:
    offset = holder.findtext("offset", "")
    return int(offset) if _NUMBER.fullmatch(offset) else 0


def read_records(source: Source) -> Iterator[BioCRecord]:
    """Stream a collection, one document at a time."""
    frame, head = None, list[str]()
    for element in children(source, "collection", "BioC", comments=True):
        if element.tag == "document":
            frame = frame or (f"{_PROLOG}<collection>\n{''.join(head)}", "</collection>\n")
            yield parse(source, element, frame)
        elif frame is None:
            head.append(_text(element))
    if frame is None:
        raise NosolinkError(f"{source}: holds no BioC documents")


def corpus_document(record: BioCRecord) -> Document:
    """A corpus's document. BC5CDR annotates a composite's parts too, which are not mentions."""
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
    return replace(record.document, annotations=tuple(annotations))


def parse(source: Source, element: Element, frame: tuple[str, str] = FRAME) -> BioCRecord:
    id_ = element.findtext("id", "").strip()
    try:
        annotations = {node: _annotation(node) for node in element.iter("annotation")}
    except ValueError as error:
        raise NosolinkError(f"{source}, document {id_}: {error}") from error
    passages = (
        Passage(_offset(n), n.findtext("text", ""), _infon(n, "type") or n.tag)
        for n in _holders(element)
    )
    document = Document.of(id_, passages, annotations.values())
    mentions = tuple(node for node, annotation in annotations.items() if annotation.is_disease)
    return BioCRecord(document, frame, element, mentions)


def _annotation(element: Element) -> Annotation:
    spans = [(n.get("offset", ""), n.get("length", "")) for n in element.findall("location")]
    if not all(_NUMBER.fullmatch(number) for span in spans for number in span):
        raise ValueError(f"annotation {element.get('id')} has no whole offset or length")
    start = min((int(offset) for offset, _ in spans), default=0)
    end = max((int(offset) + int(length) for offset, length in spans), default=0)
    id_cell = "|".join(dict.fromkeys(infon.text or "" for infon in _id_infons(element)))
    text, type_ = element.findtext("text", "").strip(), _infon(element, "type")
    return Annotation(start, end, text, type_, parse_ids(id_cell), id_cell=id_cell)


def _infon(element: Element, key: str) -> str:
    infons = (n for n in element.findall("infon") if n.get("key", "").lower() == key)
    return next(((infon.text or "").strip() for infon in infons), "")


def _id_infons(annotation: Element) -> list[Element]:
    return [n for n in annotation.findall("infon") if n.get("key", "").lower() in _ID_KEYS]


def _text(element: Element) -> str:
    element.tail = "\n"
    xml = _UNWRITABLE.sub(" ", tostring(element, "unicode"))  # one for one, so spans stay true
    return xml.replace("\r", "&#13;")  # a bare one would be read as \n
