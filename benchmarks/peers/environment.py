"""The peers' own environment, on the last Python that all of them install on."""

import os
import shutil
import subprocess
from pathlib import Path

from nosolink.indexer.builtin import cache_folder

PYTHON = "python3.11"
CACHE = cache_folder() / "peers"
_REQUIREMENTS = Path(__file__).with_name("requirements.txt")


def peers_python(cache: Path = CACHE) -> str:
    """The environment's interpreter. It is set up on first use, and when the list changes."""
    python, installed = cache / "env/bin/python", cache / "env" / _REQUIREMENTS.name
    if not installed.exists() or installed.read_bytes() != _REQUIREMENTS.read_bytes():
        base = os.environ.get("PEERS_PYTHON", PYTHON)
        # A version manager's stub is found even where it refuses to run.
        if not shutil.which(base) or subprocess.run([base, "-c", ""]).returncode:
            raise SystemExit(f"the peers need {PYTHON}; set PEERS_PYTHON to its path")
        subprocess.run([base, "-m", "venv", installed.parent], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", _REQUIREMENTS], check=True)
        shutil.copy(_REQUIREMENTS, installed)
    return str(python)
