"""Streaming an XML file that is one long list of records."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, iterparse

from nosolink.data.source import Source
from nosolink.errors import NosolinkError

_DEEPEST = 100


def children(
    source: Source, root_tag: str, kind: str, *, comments: bool = False
) -> Iterator[tuple[Element, Element]]:
    """The root with each child, once that is whole. The caller removes those it is done with."""
    parser = XMLParser(target=TreeBuilder(insert_comments=comments), encoding=source.encoding)
    root, depth = None, 0
    try:
        with source.binary() as file:
            for event, element in iterparse(file, ("start", "end"), parser):
                root = element if root is None else root
                depth += 1 if event == "start" else -1
                if root.tag != root_tag or depth > _DEEPEST:
                    raise ParseError(f"expected a <{root_tag}> of articles")
                if event == "end" and depth == 1:
                    yield root, element
    except NosolinkError:
        raise
    except (ParseError, LookupError, ValueError) as error:  # the last two: unknown encodings
        raise NosolinkError(f"{source}: not {kind} XML ({error})") from error
