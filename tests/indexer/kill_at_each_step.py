"""Run a command once for each thing that it does to a folder, and kill it just before that one.

    kill_at_each_step.py START RUNS ARGUMENT...

Run n works in RUNS/n, a copy of START. The last run is the one that finished. Forking saves each
from importing again.
"""

import gc
import os
import shutil
import signal
import sys
from importlib import import_module
from itertools import count
from pathlib import Path

from nosolink.cli import main
from nosolink.encoder import load_encoder
from nosolink.indexer.scale import score_scale


def die_at(step):
    steps = count()

    def hook(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        changes = writes or event in ("os.mkdir", "os.rename", "os.remove", "os.rmdir")
        if changes and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


if __name__ == "__main__":
    start, runs, *sys.argv[1:] = sys.argv[1:]
    score_scale(load_encoder(Path(start) / "encoder"))  # its slow part is cached
    import_module("filelock")
    gc.freeze()
    for step in count():
        folder = shutil.copytree(start, Path(runs) / str(step))
        if not (child := os.fork()):
            os.chdir(folder)
            die_at(step)
            main()
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(status)
