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
    """Print figures, and put them between their marks in a page such as "docs/speed.md"."""
    print(markdown, end="\n\n")
    path, opening, closing = ROOT / page, f"<!-- figures:{name} -->", "<!-- /figures -->"
    before, rest = path.read_text(encoding="utf-8").split(opening)
    after = rest.split(closing, 1)[1]
    path.write_text(f"{before}{opening}\n{markdown}\n{closing}{after}", encoding="utf-8")
