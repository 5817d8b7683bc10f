"""A system's options, from the text that a user typed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from nosolink.errors import NosolinkError

Positive = Annotated[int, 1]  # the annotation is the least value


def parse_options[T](kind: type[T], typed: Mapping[str, str], system: str) -> T:
    """Fill a dataclass whose fields are booleans, literals, whole numbers or optional files."""
    hints = get_type_hints(kind, include_extras=True)
    for key in typed:
        if key not in hints:
            raise NosolinkError(f"{system} has no option {key!r}; it has: {', '.join(hints)}")
    return kind(**{key: _parse(key, text, hints[key]) for key, text in typed.items()})


def _parse(key: str, text: str, hint: Any) -> object:
    if hint == Path | None:
        if not (path := Path(text).expanduser()).is_file():
            raise NosolinkError(f"option {key}: {text}: no such file")
        return path
    if hint is bool or get_origin(hint) is Literal:
        choices = {str(choice).lower(): choice for choice in get_args(hint) or (True, False)}
        if text.lower() not in choices:
            raise NosolinkError(f"option {key} is one of {', '.join(choices)}, not {text!r}")
        return choices[text.lower()]
    least = 0 if hint is int else get_args(hint)[1]
    if not (text.isdecimal() and len(text) < 10 and int(text) >= least):
        raise NosolinkError(f"option {key} is a whole number from {least} up, not {text!r}")
    return int(text)
