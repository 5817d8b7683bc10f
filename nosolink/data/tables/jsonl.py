"""Reading JSON Lines as a table: an object a row, and a column for each key that any has."""

import json
from collections.abc import Iterator
from typing import Any

from nosolink.data.source import Source
from nosolink.data.tables.table import Layout, Row, Table
from nosolink.errors import NosolinkError

KEY_LIMIT = 5_000  # every row has a cell for every key of the file
_DEEPEST = 100


def read_jsonl(source: Source, layout: Layout) -> Table:
    """A row's `original` is its line."""
    source.keep()
    header = _keys(source)
    if not layout.fits(header):
        raise layout.missing(source, [header])
    return Table(source.name, header, _rows(source, header))


def _keys(source: Source) -> list[str]:
    keys: dict[str, Any] = {}
    number = 0
    for number, _, record in _records(source):
        keys |= record or {}
        if len(keys) > KEY_LIMIT:
            raise NosolinkError(f"{source}, line {number}: over the limit of {KEY_LIMIT:,} keys")
    if number and not keys:
        raise NosolinkError(f"{source}: not JSON Lines; expected one object a line")
    return list(keys)


def _rows(source: Source, header: list[str]) -> Iterator[Row]:
    for number, line, record in _records(source):
        if record is None:
            yield Row(number, [None] * len(header), f"not a JSON object: {line}")
        elif _too_deep(line, record):
            fault = f"nested over the limit of {_DEEPEST} levels: {line}"
            yield Row(number, [None] * len(header), fault)
        else:
            yield Row(number, list(map(record.get, header)), original=line)


def _records(source: Source) -> Iterator[tuple[int, str, dict[str, Any] | None]]:
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line:
            try:
                record = json.loads(line)
            except ValueError, RecursionError:
                record = None
            yield number, line, record if isinstance(record, dict) else None


def _too_deep(line: str, record: dict[str, Any]) -> bool:
    """Python can parse JSON that is nested deeper than it can write."""
    if len(line) < 2 * _DEEPEST or line.count("[") + line.count("{") <= _DEEPEST:
        return False
    level: list[Any] = [record]
    for _ in range(_DEEPEST):
        inner = (v for held in level for v in (held.values() if isinstance(held, dict) else held))
        level = [value for value in inner if isinstance(value, dict | list)]
    return bool(level)
