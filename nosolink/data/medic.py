"""MEDIC in the `id|alt id||name|name` form of the 2012 benchmarks."""

import html
from collections.abc import Iterator

from nosolink.data.concepts import Concept, prefixed
from nosolink.data.source import Source
from nosolink.errors import NosolinkError


def read_medic_2012(source: Source) -> Iterator[Concept]:
    """Its ids have no prefixes: one of six digits is OMIM's."""
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line and not line.startswith("#"):
            left, _, right = line.partition("||")
            ids = [prefixed(id_) for id_ in left.split("|") if id_.strip()]
            names = list(filter(str.strip, map(html.unescape, right.split("|"))))
            if not ids or not names:
                raise NosolinkError(f"{source}, line {number}: expected id||name|name")
            yield Concept(ids[0], tuple(names), tuple(ids[1:]))
