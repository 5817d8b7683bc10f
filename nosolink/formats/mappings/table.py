"""An earlier mapping as a table, with a row for each mention."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from nosolink.data.concept_tables import ID, table_of
from nosolink.data.correction_tables import (
    holds_answers,
    is_marked,
    listed_ids,
    mention_column,
    open_table,
    stems,
)
from nosolink.data.source import Source, UnclearError
from nosolink.data.tables import Row, Table, TableOptions, cell_text, code_text
from nosolink.data.tables.cells import unescaped
from nosolink.data.tables.table import USUAL_COLUMNS
from nosolink.errors import NosolinkError
from nosolink.formats import columns
from nosolink.formats.mappings.base import EarlierMapping, Findings
from nosolink.formats.writers.base import distinct
from nosolink.formats.writers.delimited import joiner
from nosolink.search import Link, Linker
from nosolink.search.recheck import Earlier, Finding

_DESCRIBING = ("concept_name", "xrefs", "parts", "candidates")


def opened(source: Source, options: TableOptions, column: str | None) -> Table:
    if column:
        return table_of(source, (column,), options=options)
    return open_table(source, options, *USUAL_COLUMNS)


class TableMapping(EarlierMapping):
    """What `link` or the page wrote, or corrections, whose rows all count as reviewed."""

    formats = ("csv", "tsv", "jsonl")

    def __init__(
        self, source: Source, options: TableOptions, column: str | None, context: str | None
    ) -> None:
        self._again = partial(opened, source, options, column)  # so that no rows need be kept
        self._table = table = self._again()
        self._linked = holds_answers(table)
        # Of a table that was linked twice, the last answers count. They follow the mention.
        last = {stem: at for at, stem in enumerate(stems(table))}
        if not self._linked:
            self._ids = table.column("concept_id", *ID)
        else:
            self._ids = last["concept_id" if "concept_id" in last else "ids"]
        anywhere = _movable(stems(table)) if self._linked else last.keys()
        self._at = {stem: at for stem, at in last.items() if at >= self._ids or stem in anywhere}
        if column:
            self._mention = table.column(column)
        else:  # JSONL repeats the mention as `text`
            self._mention = last["text"] if {"text", "parts"} <= last.keys() else _mention(table)
        self._context = table.column(context) if context else None

    def answers(self) -> Iterator[Earlier]:
        return map(self._earlier, self._again().rows)

    def _earlier(self, row: Row) -> Earlier:
        where, cells = self._table.where(row.number), row.cells
        if row.fault:
            raise NosolinkError(f"{where}: {row.fault}")
        mark, matched = (self._cell(cells, stem) for stem in ("corrected", "matched_name"))
        reviewed = is_marked(mark, where) if "corrected" in self._at else not self._linked
        ids = cells[self._ids]
        return Earlier(
            unescaped(cell_text(cells[self._mention])),
            listed_ids("|".join(map(code_text, ids)) if isinstance(ids, list) else code_text(ids)),
            reviewed,
            "" if self._context is None else cell_text(cells[self._context]),
            matched,
        )

    def _cell(self, cells: list[Any], stem: str) -> str:
        return code_text(cells[self._at[stem]]) if stem in self._at else ""

    def updated(self, findings: Findings, linker: Linker, format_: str) -> Iterator[str]:
        added = [name for name in ("change", "previous_id") if name not in self._at]
        header = distinct([*self._table.header, *added])
        at = self._at | {name: len(self._table.header) + n for n, name in enumerate(added)}
        join = joiner("\t" if format_ == "tsv" else ",")
        if format_ != "jsonl":
            yield f"{join(header)}\n"
        for row in self._again().rows:
            cells, finding = [*row.cells, *[""] * len(added)], findings[old := self._earlier(row)]
            values = self._values(old, finding)
            if "concept_id" in values and "ids" not in at:
                cells[self._ids] = values["concept_id"]
            for stem in values.keys() & at.keys():
                cells[at[stem]] = values[stem]
            if format_ == "jsonl":
                named = dict(zip(header, cells, strict=True))
                yield f"{json.dumps(named, ensure_ascii=False, default=cell_text)}\n"
            else:
                yield f"{join(cells)}\n"

    def _values(self, earlier: Earlier, finding: Finding) -> dict[str, Any]:
        """The cells that change, by the names of their columns."""
        previous = "|".join(earlier.ids) if finding.change else ""
        values: dict[str, Any] = {"change": finding.change or "", "previous_id": previous}
        if not finding.kept and finding.change:
            return values | _cells(finding.link, nested="ids" in self._at)
        if finding.successors:
            ids = (new.id if (new := finding.successors.get(i)) else i for i in earlier.ids)
            values["ids"] = list(dict.fromkeys(ids))
            values["concept_id"] = "|".join(values["ids"])
            if finding.change == "replaced":
                described = _cells(finding.link, nested="ids" in self._at)
                values |= {k: described[k] for k in _DESCRIBING if k in described}
        return values


def _movable(names: list[str]) -> set[str]:
    """The columns that belong to the answers even if someone has moved them before the ids."""
    if names.count("concept_id") != 1:
        return set()
    details = set(columns.detail_columns())  # one alone, such as `reason`, is the user's own
    return {*columns.COLUMNS, "corrected", *(details if details <= set(names) else ())}


def _mention(table: Table) -> int:
    try:
        return mention_column(table)
    except NosolinkError as error:
        raise UnclearError(str(error), "column") from error


def _cells(link: Link, *, nested: bool) -> dict[str, Any]:
    if nested:
        return {key: value for key, value in link.to_dict().items() if key != "text"}
    names = (*columns.COLUMNS, *columns.detail_columns(), "corrected", "candidates")
    names += ("roll_up", "roll_up_name")  # which were those of the earlier answer
    more = ["yes" * link.corrected, "|".join(found.id for found in link.candidates), "", ""]
    cells = [*columns.result_cells(link), *columns.detail_cells(link), *more]
    return dict(zip(names, cells, strict=True))
