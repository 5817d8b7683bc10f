"""An earlier mapping as SSSOM."""

from collections.abc import Iterator

from nosolink.data.sssom import Slots, Statement, statements
from nosolink.data.tables import Table
from nosolink.formats.mapping_set import COLUMNS, MappingSet
from nosolink.formats.mappings.base import EarlierMapping, Findings
from nosolink.formats.writers.delimited import joiner
from nosolink.search import Linker
from nosolink.search.recheck import Earlier, Finding


class SssomMapping(EarlierMapping):
    formats = ("sssom",)

    def __init__(self, table: Table, above: list[str]) -> None:
        self._header, self._above, self._statements = table.header, above, statements(table)

    def answers(self) -> Iterator[Earlier]:
        return map(_stated, self._statements)

    def made_from(self, linker: Linker) -> bool:
        return MappingSet(linker, self._above).same_vocabulary

    def updated(self, findings: Findings, linker: Linker, format_: str) -> list[str]:
        mappings = MappingSet(linker, self._above)
        rows = [r for s in self._statements for r in _rows(s, findings[_stated(s)], mappings)]
        more = (name for name in COLUMNS if any(row.get(name) for row in rows))
        header, join = list(dict.fromkeys([*self._header, *more])), joiner("\t")
        lines = dict.fromkeys(join(row.get(name, "") for name in header) for row in rows)
        return [*mappings.metadata(), *(f"{line}\n" for line in (join(header), *lines))]


def _stated(said: Statement) -> Earlier:
    matched = said.rows[0].get("match_string", "")
    return Earlier(said.mention, said.ids, said.reviewed, "", matched, bool(said.match))


def _rows(said: Statement, finding: Finding, mappings: MappingSet) -> Iterator[Slots]:
    """A mapping that stands keeps its other columns, and a new one those about its subject."""
    if subject_id := said.rows[0].get("subject_id"):
        mappings.curies.curie(subject_id)
    if finding.kept:
        for row in said.rows:
            successor = finding.successors.get(id_ := row["object_id"].strip())
            curie = mappings.curies.curie(id_)  # which declares its prefix, if the file did not
            contracted = {"object_id": curie} if "://" in id_ else {}
            yield row | (mappings.object(successor) if successor else contracted)
        return
    subject = {name: cell for name, cell in said.rows[0].items() if name.startswith("subject_")}
    before = {row["object_id"]: row for row in said.rows}
    for row in mappings.rows(finding.link):
        yield before.get(row["object_id"], subject) | row
