"""What a linker accepts, and its complaints about the rest."""

from collections.abc import Iterable
from numbers import Integral
from typing import TypeVar

from nosolink.errors import NosolinkError

MENTION_LIMIT = 1_000  # characters
CONTEXT_LIMIT = 1_000_000

T = TypeVar("T")


def listed(values: Iterable[T], name: str) -> list[T]:
    if isinstance(values, str):
        raise NosolinkError(f"{name} must be a list of strings, not one string")
    return list(values)


def checked(text: str, kind: str = "mention") -> str:
    if not isinstance(text, str):
        raise NosolinkError(f"a {kind} must be a string, not {type(text).__name__}")
    limit = MENTION_LIMIT if kind == "mention" else CONTEXT_LIMIT
    if len(text) > limit:
        raise NosolinkError(f"a {kind} of {len(text):,} characters is over the limit of {limit:,}")
    return text


def check_top_k(top_k: int) -> None:
    if not isinstance(top_k, Integral) or top_k < 1:
        raise NosolinkError(f"top_k must be a whole number of at least 1, not {top_k!r}")
