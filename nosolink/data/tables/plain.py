"""Splitting delimited text with Arrow, where it has none of the oddities that `Splitter` is for."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from nosolink.data.tables.table import Quotes


def plain_rows(
    text: str, delimiter: str, quotes: Quotes | None, width: int
) -> pa.RecordBatch | None:
    """The cells, if each line is a row of `width` cells that are not all blank."""
    quoted = '"' in text and quotes != "text"
    if not delimiter.isascii() or text.startswith("\ufeff"):
        return None
    names = list(map(str, range(width)))
    try:
        data = text.encode()
        if quoted and not _quotes_are_whole(data, delimiter):
            return None
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            csv.ParseOptions(
                delimiter=delimiter, quote_char='"' if quoted else False, ignore_empty_lines=False
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except ValueError:  # a row of another width
        return None
    [batch] = table.combine_chunks().to_batches()
    return None if width > 1 and _has_blank_row(batch) else batch


def _quotes_are_whole(data: bytes, delimiter: str) -> bool:
    """Whether every cell that opens with a quote ends with it, on the same line."""
    ends = rf"\x{ord(delimiter):02x}\r\n"
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"{ends}][^{ends}]*|)'
    whole = pc.match_substring_regex(pa.scalar(data), rf"^(?:{cell}[{ends}])*{cell}$")
    return bool(whole.as_py())


def _has_blank_row(batch: pa.RecordBatch) -> bool:
    blank = pa.scalar(True)
    for column in batch.columns:
        blank = pc.and_(blank, pc.equal(pc.utf8_trim_whitespace(column), ""))
        if not blank.true_count:
            return False
    return True
