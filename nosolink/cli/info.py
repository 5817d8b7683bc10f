"""`nosolink info`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from nosolink.indexer import load_index
from nosolink.indexer.builtin import builtin_folder, builtin_index
from nosolink.indexer.folder import read_manifest
from nosolink.resources import VOCABULARIES

_SHOWN = 8  # items of a list in the table
_LABEL = 21  # characters


def info(
    index: Annotated[
        Path | None,
        Argument(help='An index folder, "builtin" or "mondo".', show_default="builtin"),
    ] = None,
    format_: Annotated[
        Literal["table", "json"], Option("--format", help="How to write.")
    ] = "table",
) -> None:
    """Check an index, and say what it holds and what it was built from."""
    name = str(index or "builtin")
    builtin = name in VOCABULARIES and not (index and index.is_dir())
    loaded = builtin_index(name) if builtin else load_index(name)
    folder = str(builtin_folder(name) if builtin else name) if loaded.stamp else None
    facts: dict[str, Any] = {
        "folder": folder,
        "format": folder and read_manifest(folder)["format"],
    } | loaded.describe()
    if format_ == "json":
        print(json.dumps(facts, indent=2))
        return
    releases = (f"{source}: {release}" for source, release in facts["releases"].items())
    facts["releases"] = ("\n" + " " * _LABEL).join(releases)
    for key, value in facts.items():
        print(f"{key.replace('_', ' '):<{_LABEL}}{_text(value)}")


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key} {_text(about)}" for key, about in value.items()]
    if isinstance(value, list | tuple):
        more = [f"and {len(value) - _SHOWN:,} more"] if value[_SHOWN:] else []
        value = ", ".join([*value[:_SHOWN], *more])
    return f"{value:,}" if isinstance(value, int) else value or "none"
