"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class NosolinkError(ValueError):
    """Bad input or a missing piece, with a one-line message that names the cause."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise NosolinkError(
            f"{error.name} is not installed; it comes with nosolink's [{extra}] extra "
            f'(in a clone: pip install ".[{extra}]")'
        ) from error
