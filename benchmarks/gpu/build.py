"""Building FAISS's Python package for this machine's card alone."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

OPTIONS = {
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_CXX_FLAGS_RELEASE": "-O1 -DNDEBUG",  # quicker to build, and no CPU code is timed
    "CMAKE_CUDA_ARCHITECTURES": "native",
    "FAISS_ENABLE_GPU": "ON",
    "FAISS_OPT_LEVEL": "generic",
    "FAISS_ENABLE_EXTRAS": "OFF",
    "BUILD_TESTING": "OFF",
    "CMAKE_ADD_CUSTOM_COMMAND_DEPENDS_EXPLICIT_ONLY": "ON",  # or SWIG waits for all the rest
    "Python_EXECUTABLE": sys.executable,
}


def build_faiss(archive: Path, work: Path, package: Path) -> None:
    """A second call goes on where the first stopped. `CMAKE_ARGS` adds to the options."""
    if missing := [tool for tool in ("nvcc", "cmake", "ninja", "swig") if not shutil.which(tool)]:
        sys.exit(f"building FAISS needs {', '.join(missing)}")
    folder = work / f"faiss-{hashlib.sha256(archive.read_bytes()).hexdigest()[:12]}"
    source, built = folder / "source", folder / "built"
    if not (built / "build.ninja").exists():
        source.mkdir(parents=True, exist_ok=True)
        _run("tar", "--extract", "--strip-components=1", "--file", archive, "--directory", source)
    options = [f"-D{name}={value}" for name, value in OPTIONS.items()]
    options += shlex.split(os.environ.get("CMAKE_ARGS", ""))
    _run("cmake", "-G", "Ninja", "-S", source, "-B", built, *options)
    _run("cmake", "--build", built, "--target", "swigfaiss")

    # Not `cmake --install`, whose package refuses to load without CUDA 12's wheels.
    shutil.rmtree(package, ignore_errors=True)
    package.mkdir(parents=True)
    for pattern in ("[a-z]*.py", "__init__.py", "_swigfaiss.so"):
        for path in (built / "faiss" / "python").glob(pattern):
            shutil.copy(path, package)


def _run(*command: str | Path) -> None:
    if subprocess.call(command):
        sys.exit(f"building FAISS stopped at: {shlex.join(map(str, command))}")
