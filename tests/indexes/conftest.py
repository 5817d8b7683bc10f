import shutil
import sys
from pathlib import Path

import pytest

from nosolink.cli import main


@pytest.fixture(scope="session")
def format_1():
    """A small index that the first release wrote. It is never written again."""
    return Path(__file__).parents[1] / "fixtures" / "format-1.index"


@pytest.fixture
def folder(format_1, tmp_path):
    """An index of one's own to change. Its encoder is tiny, so that changes are quick."""
    return shutil.copytree(format_1, tmp_path / "small.index")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def snapshot():
    """The content of every file under a folder, locks aside."""
    return lambda folder: {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != ".lock"
    }


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `nosolink` in this process. Gives its exit status or error, its stdout and its stderr."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["nosolink", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, *capsys.readouterr()

    return command
