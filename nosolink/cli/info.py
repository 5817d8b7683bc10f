"""`nosolink info`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from nosolink.indexer import load_index
from nosolink.indexer.builtin import builtin_folder, builtin_index
from nosolink.indexer.folder import read_manifest

_SHOWN = 8  # items of a list in the table


def info(
    index: Annotated[
        Path | None, Argument(help="An index folder.", show_default="the built-in vocabulary")
    ] = None,
    format_: Annotated[
        Literal["table", "json"], Option("--format", help="How to write.")
    ] = "table",
) -> None:
    """Check an index, and say what it holds and what it was built from."""
    loaded = builtin_index() if index is None else load_index(index)
    folder = str(index or builtin_folder()) if loaded.stamp else None
    facts = {
        "folder": folder,
        "format": folder and read_manifest(folder)["format"],
    } | loaded.describe()
    if format_ == "json":
        print(json.dumps(facts, indent=2))
        return
    for key, value in facts.items():
        print(f"{key.replace('_', ' '):<21}{_text(value)}")


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{key} {_text(about)}" for key, about in value.items()]
    if isinstance(value, list | tuple):
        more = [f"and {len(value) - _SHOWN:,} more"] if value[_SHOWN:] else []
        value = ", ".join([*value[:_SHOWN], *more])
    return f"{value:,}" if isinstance(value, int) else value or "none"
