"""An output that exists is replaced only when asked."""

import pytest
from typer.main import get_command

from nosolink import Linker, NosolinkError
from nosolink.cli import app


def test_link_refuses_before_any_work(link, save, monkeypatch):
    old = save("precious.csv", "old")
    monkeypatch.delattr(Linker, "load")
    with pytest.raises(NosolinkError, match="already exists; --force"):
        link("flu", "-o", old)
    assert old.read_text() == "old"


@pytest.mark.parametrize(("content", "options"), [("", []), ("old", ["--force"])])
def test_link_replaces_an_empty_file_or_when_forced(link, save, content, options):
    path = save("out.csv", content)
    link("pneumonia", "-o", path, *options)
    assert "MESH:D011014" in path.read_text()


@pytest.mark.parametrize(("option", "name"), [("--mentions", "a.csv"), ("--report", "a.html")])
def test_evaluate_replaces_only_when_forced(save, pubtator, tiny_folder, option, name):
    old = save(name, "old")
    arguments = ["evaluate", save("in.txt", pubtator), "--index", tiny_folder, option, old]
    command = get_command(app)
    with pytest.raises(NosolinkError, match="already exists; --force"):
        command.main(list(map(str, arguments)), standalone_mode=False)
    assert old.read_text() == "old"
    command.main([*map(str, arguments), "--force"], standalone_mode=False)
    assert "Wilson disease" in old.read_text()
