"""The examples of docs/indexes.md."""

import re
from pathlib import Path

from nosolink import Linker

PAGE = (Path(__file__).parents[2] / "docs" / "indexes.md").read_text(encoding="utf-8")


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.S)), {})
    assert Linker.load("local.index").link("pimples").ids == ["L:3"]


def test_the_table_builds(command, write, tmp_path):
    table = re.findall(r"```csv\n(.*?)```", PAGE, re.S)[0]
    command("build", write("codes.csv", table), "-o", tmp_path / "index")
    assert Linker.load(tmp_path / "index").link("podagra").ids == ["000123"]
