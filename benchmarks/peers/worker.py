"""One fresh process that builds or times one tool. It imports nothing but that tool."""

import functools
import gc
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.figures import ROOT
from benchmarks.peers.tools import Tool

CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}
PATIENCE = 1.5  # seconds of single calls, after which the rest are skipped


def peak_megabytes() -> float:
    """From Linux's own count: `getrusage` would start from the parent's peak."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def stopwatch(clock: str) -> Callable[[Callable[[Any], Any], Any], float]:
    """Times a call, after emptying every cache of results that the process has filled by now."""
    now, memo = CLOCKS[clock], type(functools.cache(int))
    memos = [m for m in gc.get_objects() if type(m) is memo and m.cache_info().currsize > 50]

    def seconds(call: Callable[[Any], Any], argument: Any) -> float:
        for filled in memos:
            filled.cache_clear()
        start = now()
        call(argument)
        return now() - start

    return seconds


def command(job: dict[str, Any]) -> dict[str, Any]:
    """One `nosolink` command, with its imports."""
    clock = CLOCKS[job["clock"]]
    start = clock()
    sys.argv[1:] = job["arguments"]
    try:
        import_module("nosolink.cli").main()
    except SystemExit as ending:
        if ending.code:
            raise
    return {"seconds": clock() - start, "memory": peak_megabytes()}


def build(job: dict[str, Any]) -> dict[str, Any]:
    clock = CLOCKS[job["clock"]]
    start = clock()
    module = import_module(f"benchmarks.peers.tools.{job['tool']}")
    imported = clock()
    module.build(Path(job["sources"]), Path(job["folder"]))
    return {"build": clock() - start, "build_alone": clock() - imported, "cpu": time.process_time()}


def link(job: dict[str, Any]) -> dict[str, Any]:
    clock = CLOCKS[job["clock"]]
    start = clock()
    tool: Tool = import_module(f"benchmarks.peers.tools.{job['tool']}").load(Path(job["folder"]))
    figures: dict[str, Any] = {}
    for name, text in {"first_known": "Wilson Disease", "first_novel": "scarred kidneys"}.items():
        tool.one(text)
        figures[name] = clock() - start

    tool.many(job["warm_up"])
    seconds = stopwatch(job["clock"])
    for name, texts in job["batches"].items():
        figures[name] = len(texts) / seconds(tool.many, texts)
    for name, texts in job["calls"].items():
        end = clock() + PATIENCE
        figures[name] = 1000 * statistics.median(
            seconds(tool.one, t) for t in texts if clock() < end
        )
    figures["memory"] = peak_megabytes()
    # Read only now, so that the peak memory is that of the same work for every tool.
    if file := job.get("conditions"):
        texts = json.loads(Path(file).read_bytes())
        results: list[Any] = []
        taken = seconds(lambda batch: results.extend(tool.many(batch)), texts)
        figures["conditions"] = len(texts) / taken
        figures["conditions_answered"] = 100 * statistics.fmean(map(tool.answered, results))
    figures["python"] = platform.python_version()
    if job["scored"]:
        figures["ids"] = tool.ids(job["scored"])
    return figures


def annotate(job: dict[str, Any]) -> dict[str, Any]:
    clock = CLOCKS[job["clock"]]
    find = import_module(f"benchmarks.peers.tools.{job['tool']}").annotator(Path(job["folder"]))
    find("Wilson disease is rare.")
    start = clock()
    spans = list(map(find, job["texts"]))
    return {"spans": spans, "seconds": clock() - start}


def work(task: str, scratch: Path, python: str = sys.executable, **job: Any) -> dict[str, Any]:
    """Run one of this module's tasks in a fresh process."""
    file = scratch / "job.json"
    file.write_text(json.dumps(job, default=str))
    homes = dict.fromkeys(("PYSTOW_HOME", "ADEFT_HOME"), str(scratch))  # Gilda makes folders there
    # The peers were compiled to bytecode when they were installed, so a checkout may be too.
    environment = os.environ | homes | {"PYTHONDONTWRITEBYTECODE": ""}
    arguments = [python, "-m", "benchmarks.peers.worker", task, str(file)]
    done = subprocess.run(arguments, cwd=ROOT, env=environment, capture_output=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{done.stderr.decode()}")
    return dict(json.loads(file.read_bytes()))


if __name__ == "__main__":
    task = {"build": build, "link": link, "annotate": annotate, "command": command}[sys.argv[1]]
    job_file = Path(sys.argv[2])
    job_file.write_text(json.dumps(task(json.loads(job_file.read_bytes()))))
