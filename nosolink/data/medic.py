"""MEDIC as CTD ships it, and in the `id|alt id||name|name` form of the 2012 benchmarks."""

import html
from collections.abc import Iterator

from nosolink.data.concepts import Concept, prefixed
from nosolink.data.files import StrPath, read_lines
from nosolink.errors import NosolinkError


def read_ctd(path: StrPath) -> Iterator[Concept]:
    """Read CTD's TSV. Its columns differ between releases, so the header names them."""
    header: list[str] = []
    for number, line in read_lines(path):
        cells = line.split("\t")
        if not header:
            fields = [cell.strip("# ").lower() for cell in cells]
            header = fields if {"diseasename", "diseaseid"} <= set(fields) else []
        elif line.strip() and not line.startswith("#"):
            row = dict(zip(header, map(str.strip, cells), strict=False))
            if not row.get("diseaseid") or not row.get("diseasename"):
                raise NosolinkError(f"{path}, line {number}: no DiseaseName or no DiseaseID")
            if any(map(str.strip, cells[len(header) :])):
                raise NosolinkError(f"{path}, line {number}: more columns than the header has")
            yield Concept(
                prefixed(row["diseaseid"]),
                _names(f"{row['diseasename']}|{row.get('synonyms', '')}"),
                _ids(row.get("altdiseaseids", "")),
                _ids(row.get("parentids", "")),
            )
    if not header:
        raise NosolinkError(f"{path}: no header line with DiseaseName and DiseaseID")


def read_medic_2012(path: StrPath) -> Iterator[Concept]:
    """Read lines of `id|alt id||name|name`."""
    for number, line in read_lines(path):
        if line.strip() and not line.startswith("#"):
            left, _, right = line.partition("||")
            ids, names = _ids(left), _names(right)
            if not ids or not names:
                raise NosolinkError(f"{path}, line {number}: expected id||name|name")
            yield Concept(ids[0], names, ids[1:])


def _ids(cell: str) -> tuple[str, ...]:
    # CTD writes the Disease Ontology's ids as DO:DOID:893.
    return tuple(prefixed(id_).removeprefix("DO:") for id_ in cell.split("|") if id_.strip())


def _names(cell: str) -> tuple[str, ...]:
    return tuple(html.unescape(name) for name in cell.split("|") if name.strip())
