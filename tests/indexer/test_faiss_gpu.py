"""Whatever befalls the card or its worker, `auto` answers and `cuda` names the cause."""

import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import faiss
import numpy as np
import psutil
import pytest

from nosolink.arrays import unit
from nosolink.errors import NosolinkError
from nosolink.indexer import faiss_gpu
from nosolink.indexer import scan as scans
from nosolink.indexer.torch_scan import torch_has_gpu, torch_scan
from nosolink.indexer.vectors import exact_store

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="FAISS has GPUs on Linux alone")
on_a_card = pytest.mark.skipif(not faiss.get_num_gpus(), reason="needs faiss-gpu and a card")

STAND_IN = Path(__file__).with_name("stand_in_worker.py")
VECTORS = unit(np.random.default_rng(0).standard_normal((5000, 32), np.float32))
STORE = exact_store(VECTORS)


def works(scan, rows=(3, 4)):
    return scan(VECTORS[list(rows)], 1).ravel().tolist() == list(rows)


def workers():
    return [p for p in psutil.Process().children() if "_worker.py" in " ".join(p.cmdline())]


@pytest.fixture
def started():
    """The workers that this test has started, and that still run."""
    before = workers()
    return lambda: [worker for worker in workers() if worker not in before]


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(faiss, "get_compile_options", lambda: "GPU")
    monkeypatch.setattr(faiss_gpu, "_PROGRAM", STAND_IN)


@pytest.fixture(params=["stand-in", pytest.param("card", marks=on_a_card)])
def gpu(request):
    if request.param == "stand-in":
        request.getfixturevalue("stand_in")


@pytest.mark.parametrize("fault", ["count:abort", "add:raise", "search:abort", "search:raise"])
def test_a_failure_is_passed_over_by_auto_and_named_by_cuda(
    fault, stand_in, started, monkeypatch, caplog
):
    monkeypatch.setenv("FAULT", fault)
    scan = scans.open_scan(STORE, "auto")
    assert works(scan) and works(scan)
    [warning] = caplog.messages
    assert "on the CPU" in warning and "out of memory" in warning
    with pytest.raises(NosolinkError, match=r"^the GPU failed: .*out of memory"):
        works(scans.open_scan(STORE, "cuda"))
    assert not started()


def test_auto_says_nothing_where_there_is_no_card(gpu, started, monkeypatch, caplog):
    monkeypatch.setenv("FAULT", "count:none")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert works(scans.open_scan(STORE, "auto"))
    assert not caplog.messages and not started()
    monkeypatch.setattr(scans, "torch_has_gpu", lambda: False)
    with pytest.raises(NosolinkError, match="no usable GPU"):
        scans.open_scan(STORE, "cuda")


def test_auto_does_without_a_worker_that_cannot_start(stand_in, monkeypatch, caplog, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert works(scans.open_scan(STORE, "auto"))
    assert "could not start" in caplog.text


def test_auto_holds_the_card_from_its_first_scan_until_it_is_dropped(gpu, started, caplog):
    scan = scans.open_scan(STORE, "auto")
    assert not started()
    assert works(scan) and works(scan)
    assert len(started()) == 1
    del scan
    assert not started() and not caplog.messages


def test_auto_leaves_the_card_alone_for_a_small_index(stand_in, started):
    scan = scans.open_scan(exact_store(VECTORS[:100]), "auto")
    assert works(scan) and not started()


@pytest.mark.parametrize("given", [[], [0]])
def test_auto_under_ray_takes_only_a_card_that_it_was_given(given, stand_in, started, monkeypatch):
    ray = SimpleNamespace(is_initialized=lambda: True, get_gpu_ids=lambda: given)
    monkeypatch.setitem(sys.modules, "ray", ray)
    scan = scans.open_scan(STORE, "auto")
    assert works(scan) and len(started()) == len(given)


def test_cuda_reports_a_killed_worker_and_then_starts_another(gpu, started):
    scan = scans.open_scan(STORE, "cuda")
    [worker] = started()
    worker.kill()
    with pytest.raises(NosolinkError, match="killed"):
        works(scan)
    assert works(scan)


def test_ctrl_c_leaves_no_reply_for_the_next_scan(stand_in, started, monkeypatch):
    monkeypatch.setenv("FAULT", "search:dawdle")
    scan = scans.open_scan(STORE, "cuda")
    interrupt = threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1])
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        interrupt.start()
        works(scan)
    signal.signal(signal.SIGUSR1, before)
    assert not started()
    assert works(scan, [7])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_gets_a_worker_of_its_own_and_spares_its_parents(gpu, started):
    held = [scans.open_scan(STORE, "cuda")]
    before = started()

    def scan_and_drop():
        assert works(held[0], [8, 9]) and len(workers()) == 1
        held.clear()

    child = multiprocessing.get_context("fork").Process(target=scan_and_drop)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert works(held[0]) and started() == before


ABANDON = """
import os, sys, numpy
from nosolink.indexer import faiss_gpu
from nosolink.indexer.vectors import exact_store

faiss_gpu._PROGRAM, vectors = sys.argv[1], numpy.eye(4, dtype="float32")
index = faiss_gpu.FaissGpu(exact_store(vectors), float16=False)
index.search(vectors, 1)
print(index._workers[os.getpid()]._process.pid, flush=True)
input()
"""


def test_a_worker_ends_with_a_caller_that_is_killed():
    command, pipe = [sys.executable, "-P", "-c", ABANDON, STAND_IN], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as caller:
        worker = psutil.Process(int(caller.stdout.readline()))
        caller.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.1)
        pytest.fail("the worker still runs")


@on_a_card
def test_auto_survives_cuda_settings_that_make_faiss_abort(monkeypatch, caplog):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,0")
    assert works(scans.open_scan(STORE, "auto"))
    assert "Faiss assertion" in caplog.text


@pytest.fixture
def full_card():
    """All of the card's memory but a few megabytes is taken."""
    if not torch_has_gpu():
        pytest.skip("needs CUDA torch")
    import torch

    torch.cuda.empty_cache()
    ballast = torch.empty(torch.cuda.mem_get_info()[0] - 2**25, dtype=torch.uint8, device="cuda")
    yield
    del ballast
    torch.cuda.empty_cache()


@on_a_card
def test_a_full_card_is_passed_over_by_auto_and_named_by_cuda(full_card, caplog):
    assert works(scans.open_scan(STORE, "auto"))
    assert "out of memory" in caplog.text
    with pytest.raises(NosolinkError, match="out of memory"):
        scans.open_scan(STORE, "cuda")


def test_torch_names_a_full_card(full_card):
    with pytest.raises(NosolinkError, match="out of memory"):
        torch_scan(STORE, "cuda", float16=False)(np.tile(VECTORS, (10, 1)), 1)
