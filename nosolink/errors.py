"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class NosolinkError(ValueError):
    """Bad input or a missing piece, with a one-line message that names the cause."""


def first_line(error: BaseException) -> str:
    """As much of another library's message as fits in one of ours."""
    return str(error).strip().partition("\n")[0]


@contextmanager
def needs_extra(extra: str, how: str = "") -> Iterator[None]:
    """Turn a failed import into advice on which extra to install, and `how` if not with pip."""
    try:
        yield
    except ModuleNotFoundError as error:
        how = how or f'in a clone: pip install ".[{extra}]"'
        raise NosolinkError(
            f"{error.name} is not installed; it comes with nosolink's [{extra}] extra ({how})"
        ) from error
