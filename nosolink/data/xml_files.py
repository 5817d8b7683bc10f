"""Streaming an XML file that is one long list of records."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from nosolink.data.source import Source
from nosolink.errors import NosolinkError

RECORD_LIMIT = 64_000_000  # bytes
_PREAMBLE = 4_000_000  # bytes before the records
_DEEPEST = 100
_TOO_DEEP = f"elements are nested over {_DEEPEST} deep"


def children(
    source: Source, root_tag: str, kind: str, *, comments: bool = False
) -> Iterator[Element]:
    """Each child of a text file's root, once it is whole."""
    try:
        with source.binary() as file:
            for child in elements(source, file, root_tag, source.encoding, comments):
                yield _shallow(child)
    except NosolinkError:
        raise
    except (ParseError, LookupError, ValueError) as error:  # the last two: unknown encodings
        raise NosolinkError(f"{source}: not {kind} XML ({error})") from error


def elements(
    source: Source, xml: IO[bytes], path: str, encoding: str | None = None, comments: bool = False
) -> Iterator[Element]:
    """The children of the element at `path`, which begins with the root. They are then let go."""
    builder = TreeBuilder(insert_comments=comments)
    top = builder.start("top", {})  # through which the tree can be reached while it grows
    parser, parent, unused = XMLParser(target=builder, encoding=encoding), None, 0
    while chunk := xml.read(2**16):
        parser.feed(chunk)
        parent = top.find(path) if parent is None else parent
        unused += len(chunk)
        if parent is not None and (whole := parent[:-1]):
            del parent[:-1]
            unused = 0
            yield from whole
        elif parent is None and unused > _PREAMBLE:
            break
        elif unused > RECORD_LIMIT:
            raise NosolinkError(f"{source}: a record is over the limit of {RECORD_LIMIT:,} bytes")
        elif _open_depth(top) > _DEEPEST:
            raise ParseError(_TOO_DEEP)
    else:
        parser.close()
    if (parent := top.find(path)) is None:
        raise ParseError(f"expected a <{path.rpartition('}')[2]}>")
    yield from parent


def _shallow(element: Element) -> Element:
    """Refuse what is too deep to be written again."""
    level = [element]
    for _ in range(_DEEPEST):
        if not (level := [child for parent in level for child in parent]):
            return element
    raise ParseError(_TOO_DEEP)


def _open_depth(element: Element) -> int:
    """How deep the parser has got."""
    depth = 0
    while len(element):
        element, depth = element[-1], depth + 1
    return depth
