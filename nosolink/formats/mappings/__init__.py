"""Earlier mappings, as tables or as SSSOM, for `recheck` to read and to bring up to date."""

from nosolink.data.source import Source
from nosolink.data.sssom import is_sssom, metadata
from nosolink.data.tables import TableOptions
from nosolink.formats.mappings.base import EarlierMapping
from nosolink.formats.mappings.sssom import SssomMapping
from nosolink.formats.mappings.table import TableMapping, opened


def open_mapping(
    source: Source, options: TableOptions, column: str | None, context_column: str | None
) -> EarlierMapping:
    source.keep()
    table = opened(source, options, column)
    if is_sssom(table):
        return SssomMapping(table, metadata(source))
    return TableMapping(source, options, column, context_column)
