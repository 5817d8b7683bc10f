"""Writing measured figures into the docs, so that none is copied by hand."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores ({processor}), Python {platform.python_version()}"


def publish(page: str, name: str, markdown: str) -> None:
    """Print figures, and put them between their marks in a page such as "docs/speed.md".

    Figures that do not name this machine and its Python get a line that does.
    """
    if hardware() not in markdown:
        markdown += f"\n\nMeasured on {hardware()}."
    print(markdown, end="\n\n")
    before, _, after = _around(page, name)
    (ROOT / page).write_text(f"{before}\n{markdown}\n{after}", encoding="utf-8")


def published(page: str, name: str) -> str:
    """What stands between a page's marks now."""
    return _around(page, name)[1].strip()


def _around(page: str, name: str) -> tuple[str, str, str]:
    opening, closing = f"<!-- figures:{name} -->", "<!-- /figures -->"
    before, rest = (ROOT / page).read_text(encoding="utf-8").split(opening)
    figures, after = rest.split(closing, 1)
    return before + opening, figures, closing + after
