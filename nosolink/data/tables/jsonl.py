"""Reading JSON Lines as a table: an object a row, and a column for each key that any has."""

import json
from collections.abc import Iterator
from typing import Any

from nosolink.data.source import Source
from nosolink.data.tables.table import Layout, Row, Table


def read_jsonl(source: Source, layout: Layout) -> Table:
    """A row's `original` is its line."""
    source.keep()
    header = list({key: None for _, _, record in _records(source) for key in record or ()})
    if not layout.fits(header):
        raise layout.missing(source, [header])
    return Table(source.name, header, _rows(source, header))


def _rows(source: Source, header: list[str]) -> Iterator[Row]:
    for number, line, record in _records(source):
        if record is None:
            yield Row(number, [None] * len(header), f"not a JSON object: {line}")
        else:
            yield Row(number, list(map(record.get, header)), original=line)


def _records(source: Source) -> Iterator[tuple[int, str, dict[str, Any] | None]]:
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line:
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            yield number, line, record if isinstance(record, dict) else None
