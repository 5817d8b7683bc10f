"""One module a tool, each imported only in a process of that tool's own.

A module has `build(sources, folder)`, and `load(folder)`, which gives a `Tool`. `sources` holds
`names.json` for the peers and the paths that it was made from. Every tool gets local files, so
none downloads anything.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class Tool(NamedTuple):
    """A tool's own calls for one string and for many, and its best ids for each string.

    `answered` tells whether an item of what `many` returns holds an id.
    """

    one: Callable[[str], Any]
    many: Callable[[list[str]], Any]
    ids: Callable[[list[str]], list[list[str]]]
    answered: Callable[[Any], bool] = bool


def read_names(sources: Path) -> list[tuple[str, list[str], list[str]]]:
    """Each concept's id, its names with the preferred one first, and its corpus mentions."""
    return list(json.loads((sources / "names.json").read_bytes()))
