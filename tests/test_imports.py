"""Imports run one way: between the package's parts, and between any two modules."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import nosolink

LAYERS = ["data", "encoder", "indexer", "finder", "search", "eval", "formats"]
PACKAGE = Path(nosolink.__file__).parent


def imports():
    return {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): {
            node.module
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom) and node.module.startswith("nosolink.")
        }
        for path in PACKAGE.rglob("*.py")
    }


def test_no_modules_import_each_other():
    assert "nosolink.search.linker" in TopologicalSorter(imports()).static_order()


def test_no_part_imports_a_later_one():
    for module, imported in imports().items():
        if (part := module.split(".")[1]) in LAYERS:
            later = {*LAYERS[LAYERS.index(part) + 1 :], "cli", "server", "integrations"}
            assert later.isdisjoint(name.split(".")[1] for name in imported), module
