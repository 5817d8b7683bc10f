import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def format_1():
    """A small index that the first release wrote. It is never written again."""
    return Path(__file__).parents[1] / "fixtures" / "format-1.index"


@pytest.fixture
def folder(format_1, tmp_path):
    """An index of one's own to change. Its encoder is tiny, so that changes are quick."""
    return shutil.copytree(format_1, tmp_path / "small.index")
