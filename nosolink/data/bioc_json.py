"""BioC as JSON: a collection, what PubTator's service returns, or documents one after another.

A document is worked on as the element that it would be in XML, and turned back.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4
from xml.etree.ElementTree import Element, SubElement

from nosolink.data import bioc
from nosolink.data.documents import Described, Document, Written
from nosolink.data.source import Source
from nosolink.errors import NosolinkError

VALUE_LIMIT = 200_000_000  # characters; a collection is parsed whole
FRAME = '{"source": "nosolink", "date": "", "key": "", "infons": {}, "documents": [\n', "\n]}\n"

_OPENING = re.compile(r'\s*+(\{\s*+"PubTator3"|[\[{](?=.*"passages"\s*:).*"offset"\s*:)', re.DOTALL)
_FILLED = re.compile(r"[^\s\ufeff]")
_ATTRIBUTES = {
    "annotation": ("id",),
    "relation": ("id",),
    "location": ("offset", "length"),
    "node": ("refid", "role"),
}
_FIELDS = {
    "document": ("id",),
    "passage": ("offset", "text"),
    "sentence": ("offset", "text"),
    "annotation": ("text",),
}
_LISTS = {
    "document": ("passage", "annotation", "relation"),
    "passage": ("sentence", "annotation", "relation"),
    "sentence": ("annotation", "relation"),
    "annotation": ("location",),
    "relation": ("node",),
}
_encode = json.JSONEncoder(ensure_ascii=False).encode

Json = dict[str, Any]


class _Read(Element):
    """An element with the JSON that it was made from, which has more keys and more types."""

    value: Any


@dataclass(frozen=True, slots=True)
class BioCJsonRecord:
    """A document, with the text that stands `before` and `after` it in its file."""

    record: bioc.BioCRecord
    before: str = ""
    after: str = ""
    frame = ("", "")

    @property
    def document(self) -> Document:
        return self.record.document

    def with_ids(self, ids: Sequence[Sequence[str]]) -> Written:
        lost = self.record.set_ids(ids)
        return Written(self._text(), lost)

    def with_mentions(self, mentions: Sequence[Described]) -> Written:
        lost = self.record.set_mentions(mentions)
        return Written(self._text(), lost)

    def _text(self) -> str:
        document = _json(self.record.element)
        if isinstance(shown := document.get("relations_display"), list):
            # PubTator lists its relations again, as "treat|@CHEMICAL_Zinc|@DISEASE_Acne".
            held = set(re.findall(r'"(@[^"]+)"', _encode(document.get("relations"))))
            named = ((entry, re.findall(r'@[^"|]+', _encode(entry))) for entry in shown)
            document["relations_display"] = [e for e, names in named if held.issuperset(names)]
        return self.before + _encode(document) + self.after


def is_bioc_json(source: Source) -> bool:
    return _OPENING.match(source.head()[:8192]) is not None


def read_records(source: Source) -> Iterator[BioCJsonRecord]:
    """The documents of each of the file's JSON values."""
    empty = True
    try:
        for value in _values(source):
            documents, mark = list[Json](), uuid4().hex
            *between, last = _encode(_skeleton(value, documents, mark)).split(f'"{mark}"')
            for number, (before, document) in enumerate(zip(between, documents, strict=True), 1):
                record = BioCJsonRecord(bioc.parse(source, _element("document", document)), before)
                yield replace(record, after=f"{last}\n") if number == len(documents) else record
                empty = False
    except (AttributeError, TypeError, RecursionError) as error:
        raise NosolinkError(f"{source}: not BioC JSON ({error})") from error
    if empty:
        raise NosolinkError(f"{source}: holds no BioC documents")


def _values(source: Source) -> Iterator[Any]:
    """The JSON values that follow one another. More text is read until the next is whole."""
    text, line, fault, decode = "", 1, "", json.JSONDecoder().raw_decode
    with source.text() as file:
        while more := file.read(min(3 * len(text) + 2**20, VALUE_LIMIT + 1 - len(text))):
            text, done = text + more, 0
            try:
                while start := _FILLED.search(text, done):
                    value, done = decode(text, start.start())
                    yield value
            except json.JSONDecodeError as error:
                fault = f"{source}, line {line + error.lineno - 1}: not JSON ({error.msg})"
            done = start.start() if start else len(text)
            line, text = line + text.count("\n", 0, done), text[done:]
            if len(text) > VALUE_LIMIT:
                limit = f"the limit of {VALUE_LIMIT:,} characters"
                raise NosolinkError(f"{source}, line {line}: a JSON value is over {limit}")
    if text:
        raise NosolinkError(fault)


def _skeleton(value: Any, documents: list[Json], mark: str) -> Any:
    """A value with `mark` in place of each document, which is added to `documents`."""
    if isinstance(value, list):
        return [_skeleton(item, documents, mark) for item in value]
    if "passages" in value.keys():  # noqa: SIM118 (what is no object must fail)
        documents.append(value)
        return mark
    if not (key := next((key for key in ("documents", "PubTator3") if key in value), None)):
        raise TypeError("an object has neither passages nor documents")
    return value | {key: _skeleton(value[key], documents, mark)}


def _element(tag: str, value: Json) -> Element:
    element = _Read(tag, {k: str(value[k]) for k in _ATTRIBUTES.get(tag, ()) if k in value})
    element.value = value
    element.extend(_infon_elements(value.get("infons") or {}))
    for key in _FIELDS.get(tag, ()):
        if value.get(key) is not None:
            SubElement(element, key).text = str(value[key])
    for child in _LISTS.get(tag, ()):
        element.extend([_element(child, item) for item in value.get(f"{child}s") or ()])
    return element


def _infon_elements(infons: Json) -> list[Element]:
    """PubTator nests the infons of a relation's ends."""
    elements: list[Element] = []
    for key, value in infons.items():
        elements.append(infon := _Read("infon", key=key))
        infon.value, infon.text = value, _plain(value)
        infon.extend(_infon_elements(value) if isinstance(value, dict) else [])
    return elements


def _plain(value: Any) -> str | None:
    return str(value) if isinstance(value, str | int) else None


def _json(element: Element) -> Json:
    tag = element.tag
    is_read = isinstance(element, _Read)
    value: Json
    if isinstance(element, _Read):
        value = dict(element.value)
    else:
        value = element.attrib | {key: element.findtext(key) for key in _FIELDS.get(tag, ())}
        value |= {key: int(value[key]) for key in ("offset", "length") if key in value}
    parts: Json = {"infons": _infons(element)} if tag in _LISTS else {}
    parts |= {f"{child}s": [*map(_json, element.findall(child))] for child in _LISTS.get(tag, ())}
    return value | {key: p for key, p in parts.items() if p or value.get(key) or not is_read}


def _infons(element: Element) -> Json:
    return {infon.attrib["key"]: _infon_value(infon) for infon in element.findall("infon")}


def _infon_value(infon: Element) -> Any:
    if isinstance(infon, _Read) and infon.text == _plain(infon.value):
        return _infons(infon) or infon.value
    return infon.text
