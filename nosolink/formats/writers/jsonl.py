"""Results as JSON Lines: a row's own fields, then those of `Link.to_dict`."""

import json
import math
from typing import Any

from nosolink.data.tables import Row, cell_text
from nosolink.formats.writers.base import Batch, Writer, distinct
from nosolink.search import Link
from nosolink.search.results import Explanation

_encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
_EVERY_FIELD = Link("", roll_up=(), explanation=Explanation(())).to_dict()


class JsonlWriter(Writer):
    def start(self) -> None:
        header, fields = self.mentions.table.header, [*_EVERY_FIELD, "error"]
        if header[self.mentions.column] == "text":
            fields.remove("text")
        names = distinct([*header, *fields])
        self._keys = names[: len(header)]
        self._fields = dict(zip(fields, names[len(header) :], strict=True))

    def render(self, link: Link, fault: str) -> str:
        """The end of a row's object."""
        values = link.to_dict() | ({"error": fault} if fault else {})
        named = {name: values[field] for field, name in self._fields.items() if field in values}
        return f"{_encode(named)[1:]}\n"

    def write(self, batch: Batch) -> None:
        pairs = zip(batch.rows, batch.results, strict=True)
        self.emit([self._opening(row) + result for row, result in pairs])

    def _opening(self, row: Row) -> str:
        """A row of JSONL keeps its own text, and with it its numbers' digits and absent keys."""
        whole = row.original
        if not isinstance(whole, str):
            whole = _encode(dict(zip(self._keys, map(_finite, row.cells), strict=True)))
        opening = whole[:-1].rstrip()
        return opening if opening == "{" else f"{opening}, "


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
