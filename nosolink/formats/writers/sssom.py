"""Results as SSSOM TSV: a set of mappings from mentions, or the user's terms, to concepts."""

import shutil
import tempfile

from nosolink.data.curies import has_prefix
from nosolink.data.sssom import Slots
from nosolink.data.tables import Row, code_text
from nosolink.formats.mapping_set import COLUMNS, MappingSet
from nosolink.formats.writers.base import Batch, Writer
from nosolink.formats.writers.delimited import joiner
from nosolink.search import Link

# These may as well number patients, so an id from them is published only if it has a prefix.
_ID_COLUMNS = ("subject_id", "id", "code")
_join = joiner("\t")


class SssomWriter(Writer):
    """Each distinct mapping is written once."""

    def start(self) -> None:
        self._set, self._written = MappingSet(self.linker), set[int]()
        # The rows wait here, since their prefixes must be declared above them.
        self._rows = tempfile.TemporaryFile()  # noqa: SIM115
        table, chosen = self.mentions.table, self.mentions.id_column
        self._sure = table.find("term_id") if chosen is None else chosen
        self._likely = table.find(*_ID_COLUMNS)

    def render(self, link: Link, fault: str) -> tuple[str, list[Slots]]:
        return link.text, self._set.rows(link)

    def write(self, batch: Batch) -> None:
        for row, (text, mappings) in zip(batch.rows, batch.results, strict=True):
            id_ = self._own_id(row)
            for mapping in mappings:
                if (key := hash((id_, text, *map(mapping.get, COLUMNS[:6])))) not in self._written:
                    self._written.add(key)
                    slots = self._set.subject(text, id_) | mapping
                    line = _join(slots.get(name, "") for name in COLUMNS)
                    self._rows.write(f"{line}\n".encode(errors="backslashreplace"))

    def finish(self) -> None:
        with self._rows:
            self.emit([*self._set.metadata(), _join(COLUMNS), "\n"])
            self._rows.seek(0)
            shutil.copyfileobj(self._rows, self.file)

    def abandon(self) -> None:
        self._rows.close()

    def _own_id(self, row: Row) -> str:
        if self._sure is not None:
            return code_text(row.cells[self._sure])
        id_ = "" if self._likely is None else code_text(row.cells[self._likely])
        return id_ if has_prefix(id_) else ""
