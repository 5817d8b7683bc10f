from pathlib import Path

import pytest

from nosolink.indexer import load_index, save_index


@pytest.fixture(scope="session")
def format_1():
    """A small index that the first release wrote. It is never written again."""
    return Path(__file__).parents[1] / "fixtures" / "format-1.index"


@pytest.fixture
def folder(format_1, tmp_path):
    """An index of one's own to change. Its encoder is tiny, so that changes are quick."""
    save_index(load_index(format_1), tmp_path / "small.index")
    return tmp_path / "small.index"
