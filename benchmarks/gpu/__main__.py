"""Build FAISS for this machine's card, test every scan, and write the figures of docs/gpu.md."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.figures import ROOT
from benchmarks.gpu.build import build_faiss

BUILD = ROOT / "build" / "gpu"
CONTRACT = ["tests/indexer/test_scan.py", "tests/indexer/test_faiss_gpu.py"]


def bare_python(site: Path, *arguments: str | Path) -> int:
    """Run Python over a copy of nosolink's modules whose packages import nothing by themselves.

    So the scans bring in only what they use, and the rest may need a later Python.
    """
    copy = site / "nosolink"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(
        ROOT / "nosolink", copy, ignore=shutil.ignore_patterns("resources", "__pycache__")
    )
    for opening in copy.rglob("__init__.py"):
        opening.write_bytes(b"")
    path = os.pathsep.join(filter(None, [str(site), str(ROOT), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-P", *arguments]
    return subprocess.call(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": path})


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("vectors", type=Path, help="what `python -m benchmarks.gpu.vectors` wrote")
    parser.add_argument(
        "--faiss", type=Path, help="an archive of FAISS's source; without it, nothing is built"
    )
    options = parser.parse_args()
    for path in filter(None, [options.vectors, options.faiss]):
        if not path.is_file():
            parser.error(f"{path}: no such file")
    site = BUILD / "site"
    if options.faiss:
        build_faiss(options.faiss, BUILD, site / "faiss")
    sys.exit(
        bare_python(site, "-m", "pytest", "--noconftest", *CONTRACT)
        or bare_python(site, "-m", "benchmarks.gpu.speed", options.vectors.absolute())
    )


if __name__ == "__main__":
    main()
