"""Telling an input's format from its name and its first lines."""

from nosolink.data import articles, tables
from nosolink.data.pubmed import is_pubmed
from nosolink.data.source import Source, UnclearError
from nosolink.data.tables import Layout
from nosolink.data.tables.delimited import DELIMITERS, is_divided
from nosolink.data.tables.quotes import Splitter
from nosolink.data.tables.table import HEAD, USUAL_COLUMNS, extent, is_prose

SUFFIXES = tables.SUFFIXES
_is_header = Layout([USUAL_COLUMNS]).fits


def declared_format(source: Source) -> str | None:
    """The format that an input's name or opening leaves no doubt of."""
    if (format_ := SUFFIXES.get(source.suffix)) not in (None, "jsonl"):  # BioC comes as lines too
        return format_
    if is_pubmed(source):
        return "pubmed"
    return articles.article_format(source) or tables.table_format(source)


def input_format(source: Source, *, tabular: bool) -> str:
    """The format of an input. It is `tabular` if the user gave an option for tables."""
    if format_ := declared_format(source):
        return format_
    head = source.head(strict=True).lstrip()
    lines = head.splitlines(keepends=True)[:HEAD]
    tabbed = any("\t" in line.strip() for line in lines[:1])
    if tabular:
        return "tsv" if tabbed else "csv"
    if tabbed and not _is_header(lines[0].split("\t")):
        raise _two_ways(source, "its first line has tabs")
    return _plain_or_table(source, lines)


def _plain_or_table(source: Source, lines: list[str]) -> str:
    """Lines are text, commas and all, unless they have a header or the shape of a table."""
    shaped = None
    for delimiter in DELIMITERS:
        head = Splitter(delimiter).head(lines)
        rows = list(filter(extent, head.values()))
        headers = rows if is_divided(head) else rows[:1]
        if any(row[1:] and not is_prose(row) and _is_header(row) for row in headers):
            return "tsv" if delimiter == "\t" else "csv"
        if rows[1:] and (is_divided(head) or _is_spaced_table(rows)):
            shaped = shaped or delimiter
    if shaped:
        raise _two_ways(source, f"its lines split at {shaped!r}")
    return "tsv" if lines[1:] and _is_header(lines[:1]) else "text"


def _is_spaced_table(rows: list[list[str]]) -> bool:
    """Whether lines such as "7, gout" are all as wide, with a header or a column of numbers."""
    if len(rows[0]) == 1 or any(len(row) != len(rows[0]) for row in rows):
        return False
    columns = zip(*rows[1:], strict=True)
    return _is_header(rows[0]) or any(all(c.strip().isdecimal() for c in cs) for cs in columns)


def _two_ways(source: Source, sign: str) -> UnclearError:
    return UnclearError(f"{source}: {sign}, so it could be a table or plain text", "input-format")
