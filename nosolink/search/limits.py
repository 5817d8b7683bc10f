"""What a linker accepts, and its complaints about the rest."""

from collections.abc import Iterable
from math import isnan
from numbers import Integral

from nosolink.errors import NosolinkError

MENTION_LIMIT = 1_000  # characters
CONTEXT_LIMIT = 1_000_000


def listed[T](values: Iterable[T], name: str) -> list[T]:
    if isinstance(values, str):
        raise NosolinkError(f"{name} must be a list of strings, not one string")
    # Looping over a table gives the names of its columns.
    if hasattr(values, "columns"):
        kind = type(values).__name__
        raise NosolinkError(f'{name} must be one column, as in table["diagnosis"], not a {kind}')
    return list(values)


def excess(text: str, context: str) -> str:
    """Why a mention is too long to link, if it or its context is."""
    if len(text) > MENTION_LIMIT:
        return f"a mention of {len(text):,} characters is over the limit of {MENTION_LIMIT:,}"
    if len(context) > CONTEXT_LIMIT:
        return f"a context of {len(context):,} characters is over the limit of {CONTEXT_LIMIT:,}"
    return ""


def checked(text: object, kind: str = "mention") -> str:
    if not isinstance(text, str):
        raise NosolinkError(f"a {kind} must be a string, not {type(text).__name__}")
    if fault := excess(text, "") if kind == "mention" else excess("", text):
        raise NosolinkError(fault)
    return text


def context_text(value: object) -> str:
    """A context, which is empty where a table has a gap: None, NaN or `pandas.NA`."""
    is_gap = type(value).__name__ == "NAType" or (isinstance(value, float) and isnan(value))
    return "" if value is None or is_gap else checked(value, "context")


def checked_text(text: str) -> str:
    """A text to annotate, which is the context of its mentions."""
    if isinstance(text, str) and len(text) > CONTEXT_LIMIT:
        raise NosolinkError(
            f"a text of {len(text):,} characters is over the limit of {CONTEXT_LIMIT:,}"
        )
    return checked(text, "text")


def check_top_k(top_k: int) -> None:
    if not isinstance(top_k, int | Integral) or top_k < 1:
        raise NosolinkError(f"top_k must be a whole number of at least 1, not {top_k!r}")
