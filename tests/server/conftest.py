"""A running service."""

import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def serving():
    """Run `nosolink serve` on a free port. Afterwards, `log` is all else that it printed."""

    @contextmanager
    def serving(*arguments):
        command = [sys.executable, "-m", "nosolink", "serve", "--port", "0", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, **pipes) as process:
            try:
                said = ""
                while not (found := re.search(r"Serving on (\S+)", said)):
                    said += (line := process.stdout.readline())
                    assert line, said
                server = SimpleNamespace(url=found[1], stop=process.terminate, kill=process.kill)
                yield server
            finally:
                process.terminate()
            server.log = process.stdout.read()

    return serving


@pytest.fixture(scope="session")
def url(serving, tiny_folder):
    with serving("--index", tiny_folder) as server:
        yield server.url
