"""FAISS is imported only where it is used, and macOS is told before it meets torch."""

import subprocess
import sys

import pytest

AS_ON_MACOS = """
import sys, types
from nosolink import native
native.sys = types.SimpleNamespace(platform="darwin", modules=sys.modules)
native._brings_openmp = lambda package: {wheels}
"""
LINK = "from nosolink import Concept, Linker; Linker.build([Concept('A:1', ('gout',))])\n"
TRAIN = """
from nosolink.data.concepts import Concept, Vocabulary
from nosolink.encoder.training import train_encoder
train_encoder([Vocabulary([Concept("A:1", ("gout", "podagra"))])], epochs=0)
import nosolink.cli.train, nosolink.cli.train_finder, nosolink.finder.training
"""
TORCH = "import nosolink.encoder.fitting\n"
STAND_IN = "sys.modules['torch'] = types.ModuleType('torch')\n"


@pytest.fixture
def python(environment):
    environment.pop("KMP_DUPLICATE_LIB_OK", None)

    def python(code, **settings):
        command = [sys.executable, "-c", code]
        done = subprocess.run(command, env=environment | settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return python


@pytest.mark.parametrize("code", ["from nosolink import *\n", TRAIN], ids=["import", "train"])
def test_faiss_is_not_imported(python, code):
    python(f"{code}import sys; assert 'faiss' not in sys.modules")


@pytest.mark.parametrize("code", [LINK + TORCH, STAND_IN + LINK], ids=["faiss", "torch"])
def test_macos_is_warned_once_whichever_comes_first(python, code):
    assert python(AS_ON_MACOS.format(wheels=True) + code).count("conda-forge") == 1


def test_no_warning_where_there_is_no_clash(python):
    assert not python(AS_ON_MACOS.format(wheels=True) + LINK)
    assert not python(AS_ON_MACOS.format(wheels=False) + STAND_IN + LINK)
    settings = {"OMP_NUM_THREADS": "1", "KMP_DUPLICATE_LIB_OK": "True"}
    assert not python(AS_ON_MACOS.format(wheels=True) + STAND_IN + LINK, **settings)
