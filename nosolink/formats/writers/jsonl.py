"""Results as JSON Lines: a row's own fields, then those of `Link.to_dict`."""

import json
import math
from typing import Any

from nosolink.data.tables import Row, cell_text
from nosolink.formats.writers.base import Batch, Writer, distinct
from nosolink.search import Link
from nosolink.search.results import Explanation

_encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
_EVERY_FIELD = Link("", roll_up=(), explanation=Explanation(()), corrected=True).to_dict()


class JsonlWriter(Writer):
    def start(self) -> None:
        header, fields = self.mentions.table.header, [*_EVERY_FIELD, "error"]
        if header[self.mentions.column] == "text":
            fields.remove("text")
        self._keys, self._fields = free_names(header, fields)

    def render(self, link: Link, fault: str) -> str:
        """The end of a row's object."""
        values = link.to_dict() | ({"error": fault} if fault else {})
        return closing(values, self._fields)

    def write(self, batch: Batch) -> None:
        pairs = zip(batch.rows, batch.results, strict=True)
        self.emit([opening(row, self._keys) + result for row, result in pairs])


def free_names(header: list[str], fields: list[str]) -> tuple[list[str], dict[str, str]]:
    """The keys of a row's own cells, and the key that each added field gets beside them."""
    names = distinct([*header, *fields])
    return names[: len(header)], dict(zip(fields, names[len(header) :], strict=True))


def closing(values: dict[str, Any], fields: dict[str, str]) -> str:
    """The rest of the line that `opening` began."""
    named = {name: values[field] for field, name in fields.items() if field in values}
    return f"{_encode(named)[1:]}\n"


def opening(row: Row, keys: list[str]) -> str:
    """A row's object, left open. One of JSONL keeps its text, with its digits and absent keys."""
    whole = row.original
    if not isinstance(whole, str):
        whole = _encode(dict(zip(keys, map(_finite, row.cells), strict=True)))
    start = whole[:-1].rstrip()
    return start if start == "{" else f"{start}, "


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
