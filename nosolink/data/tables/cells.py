"""Cells as text."""

import json
import re
from datetime import datetime, time
from math import isnan
from typing import Any

_FORMULA = re.compile(r"\s*+[=+@-]\s*+\S")
_DEFUSED = re.compile(r"'+\s*[=+@-]")  # the mark that keeps a spreadsheet from running a cell
_NUMBER = re.compile(r"\s*+[+-][$€£]?[.,]?\d[\d.,]*+([eE][+-]?\d++)?\s?[%€]?\s*+")


def cell_text(value: Any) -> str:
    """A cell of any format, as a text file would hold it.

    >>> [cell_text(value) for value in (None, 7, datetime(2024, 1, 31), ["a", "b"])]
    ['', '7', '2024-01-31', '["a", "b"]']
    """
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return str(value.date())
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def code_text(value: Any) -> str:
    """A cell that holds an id. pandas stores whole numbers as floats once a column has a gap.

    >>> [code_text(value) for value in (250.0, 250.1, float("nan"), " 250.0 ")]
    ['250', '250.1', '', '250.0']
    """
    if type(value) is str:
        return value.strip()
    if isinstance(value, float):
        return "" if isnan(value) else repr(value).removesuffix(".0")
    return cell_text(value).strip()


def defused(text: str) -> str:
    """Put a `'` before text that a spreadsheet would run as a formula.

    >>> [defused(text) for text in ("=1+1", "@cmd", "-1", "-", "a=b")]
    ["'=1+1", "'@cmd", '-1', '-', 'a=b']
    """
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def escaped(text: str) -> str:
    """Text as a cell that no spreadsheet runs, and that `unescaped` turns back into it.

    >>> [escaped(text) for text in ("=1+1", "'=1+1", "'tis")]
    ["'=1+1", "''=1+1", "'tis"]
    """
    return f"'{text}" if _DEFUSED.match(text) else defused(text)


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _DEFUSED.match(cell) else cell
