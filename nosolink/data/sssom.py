"""Reading SSSOM, the standard table of mappings. Its reviewed rows are corrections."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from nosolink.data.concept_tables import table_of
from nosolink.data.concepts import Correction, Match
from nosolink.data.source import Source
from nosolink.data.tables import Row, Table, TableOptions, table_format
from nosolink.data.tables.cells import cell_text, unescaped
from nosolink.errors import NosolinkError

log = logging.getLogger(__name__)

NO_TERM = "sssom:NoTermFound"
MANUAL = "semapv:ManualMappingCuration"
REQUIRED = ("subject_label", "predicate_id", "object_id", "mapping_justification")

_REVIEWED = (MANUAL, "semapv:MappingReview")
_WHOLE: dict[str, Match] = {
    "skos:exactMatch": "exact",
    "owl:equivalentClass": "exact",
    "owl:sameAs": "exact",
    "skos:closeMatch": "close",
}
_BROAD, _NARROW = ("skos:broadMatch", "rdfs:subClassOf"), ("skos:narrowMatch",)

_DECLARED = re.compile(r"""#?\s+["']?([^\s"':]+)["']?:\s+["']?([^\s"']+)""")

type Slots = dict[str, str]  # a row, by the names of its columns


@dataclass
class Statement:
    """The rows that make one answer for a subject: a match of the whole, or those of its parts.

    `match` is None if they are no answer, as a match that is denied or only related is not.
    """

    place: str
    reviewed: bool
    match: Match | None = None
    rows: list[Slots] = field(default_factory=list)

    @property
    def mention(self) -> str:
        return unescaped(self.rows[0]["subject_label"])

    @property
    def ids(self) -> tuple[str, ...]:
        ids = (row["object_id"].strip() for row in self.rows)
        return tuple(dict.fromkeys(id_ for id_ in ids if id_ != NO_TERM))


def metadata(source: Source) -> list[str]:
    """The lines above the table. A spreadsheet may have put quotes around some."""
    if table_format(source) not in (None, "csv", "tsv"):
        return []
    return list(takewhile(lambda line: line.startswith(("#", '"#')), source.lines()))


def open_sssom(source: Source, options: TableOptions | None = None) -> Table | None:
    """The table of mappings, if the file is SSSOM as text."""
    if table_format(source) not in (None, "csv", "tsv"):
        return None
    above = len(lines := metadata(source))
    header = next((line for n, line in enumerate(source.lines()) if n == above), "")
    if "predicate_id" not in _slot(header) or "object_id" not in _slot(header):
        return None
    options = replace(options or TableOptions(), header_row=above + 1, quotes="cells")
    table = sssom_table(source, options)
    # An id that was an address has a numbered prefix, which means something only in its file.
    addresses = {p: url for p, url in declared(lines).items() if re.fullmatch(r"ns\d+", p)}
    at = table.column("object_id")
    return replace(table, rows=(_expanded(row, at, addresses) for row in table.rows))


def declared(lines: Iterable[str]) -> dict[str, str]:
    """The prefixes in the lines of a `curie_map`, with their expansions."""
    return {found[1]: found[2] for found in map(_DECLARED.match, lines) if found}


def _expanded(row: Row, at: int, addresses: dict[str, str]) -> Row:
    prefix, _, code = row.cells[at].partition(":")
    if prefix in addresses:
        row.cells[at] = addresses[prefix] + code
    return row


def sssom_table(source: Source, options: TableOptions | None) -> Table:
    table = table_of(source, *((name,) for name in REQUIRED), options=options)
    return replace(table, header=list(map(_slot, table.header)))


def _slot(name: str) -> str:
    return "_".join(name.lower().split())


def is_sssom(table: Table) -> bool:
    return set(REQUIRED) <= set(table.header)


def statements(table: Table) -> list[Statement]:
    """All the rows, in their order as far as it can be kept."""
    found: dict[tuple[object, ...], Statement] = {}
    matched = set()
    for number, cells, fault, _ in table.rows:
        row, place = (
            dict(zip(table.header, map(cell_text, cells), strict=True)),
            table.where(number),
        )
        if fault or not row["object_id"].strip():
            raise NosolinkError(f"{place}: {fault or f'no object_id; for none, give {NO_TERM}'}")
        reviewed = row["mapping_justification"].strip() in _REVIEWED
        subject = row.get("subject_id"), row["subject_label"], reviewed
        predicate = row["predicate_id"].strip()
        if row.get("predicate_modifier", "").strip() or not row["subject_label"].strip():
            found[number,] = Statement(place, True, None, [row])
        elif predicate in _WHOLE or row["object_id"].strip() == NO_TERM:
            found[number,] = Statement(place, reviewed, _WHOLE.get(predicate, "exact"), [row])
            matched.add(subject)
        elif reviewed and predicate not in _BROAD + _NARROW:
            found[number,] = Statement(place, reviewed, None, [row])
        else:
            found.setdefault(subject, Statement(place, reviewed)).rows.append(row)
    for key, parts in found.items():
        if key[1:] and not (parts.reviewed and key in matched):
            broad = any(row["predicate_id"].strip() in _BROAD for row in parts.rows)
            several = len(parts.rows) > 1 or not parts.reviewed
            parts.match = "broad" if broad else "exact" if several else None
    return list(found.values())


def sssom_corrections(table: Table) -> Iterator[Correction]:
    reviewed = [said for said in statements(table) if said.reviewed]
    if others := [said.place for said in reviewed if not said.match]:
        log.warning(
            f"{others[0]}: left out, with {len(others) - 1:,} more; a correction needs a "
            "subject_label, and a match that is exact, close, broad, or narrow for several concepts"
        )
    for said in reviewed:
        if said.match:
            yield Correction(said.mention.strip(), said.ids, said.place, said.match)
