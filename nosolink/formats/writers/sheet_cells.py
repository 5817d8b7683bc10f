"""Values as the cells of a worksheet's XML. Text is an inline string, so never a formula."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from math import isfinite
from typing import Any
from xml.sax.saxutils import escape

from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel

from nosolink.data.tables import cell_text

CELL_LIMIT = 32_767  # Excel's
ROW = "\0"  # stands for the row's number, so that a row's XML can be made once and used for many
# The styles of a new workbook, after the plain one.
FORMATS = {
    datetime: "yyyy-mm-dd h:mm:ss",
    date: "yyyy-mm-dd",
    time: "h:mm:ss",
    timedelta: "[h]:mm:ss",
}
_UNWRITABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
)


def cells_xml(values: Iterable[Any], first: int = 1, x: str = "", style: str = "") -> str:
    """The cells from column `first` on. `x` is the tags' prefix, and `style` an attribute."""
    return "".join(
        [
            f'<{x}c r="{get_column_letter(column)}{ROW}"{style}{_content(value, x)}</{x}c>'
            for column, value in enumerate(values, first)
            if value is not None and value != ""
        ]
    )


def _content(value: Any, x: str) -> str:
    """A workbook's numbers have 15 digits, and its times no zone and no year before 1900."""
    kind = type(value)
    if (kind is int and abs(value) < 10**15) or (kind is float and isfinite(value)):
        return f"><{x}v>{value}</{x}v>"
    if kind is bool:
        return f' t="b"><{x}v>{value:d}</{x}v>'
    if (
        kind in FORMATS
        and not getattr(value, "tzinfo", None)
        and getattr(value, "year", 1900) > 1899
    ):
        return f' s="{list(FORMATS).index(kind) + 1}"><{x}v>{to_excel(value)}</{x}v>'
    text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", cell_text(value)[:CELL_LIMIT])
    text = escape(text).replace("\r", "&#13;")  # a bare one would be read as \n
    space = "" if text == text.strip() else ' xml:space="preserve"'
    return f' t="inlineStr"><{x}is><{x}t{space}>{text}</{x}t></{x}is>'
