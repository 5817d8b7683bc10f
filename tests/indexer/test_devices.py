"""A linker on each device, and the command that checks a card."""

import re
import sys
from pathlib import Path

import faiss
import numpy as np
import pytest

import nosolink
from benchmarks.figures import ROOT
from benchmarks.gpu import speed
from benchmarks.gpu.__main__ import CONTRACT, bare_python
from nosolink import Linker, NosolinkError
from nosolink.arrays import unit
from nosolink.data.corpora import labelled_mentions, read_corpus
from nosolink.data.vocabularies import read_vocabulary
from nosolink.indexer import build_index, faiss_gpu
from nosolink.indexer.scan import cpu_scan
from nosolink.indexer.torch_scan import torch_has_gpu

HAS_GPU = faiss.get_num_gpus() > 0 or torch_has_gpu()


@pytest.mark.skipif(HAS_GPU, reason="this machine has a GPU")
def test_without_a_gpu_auto_uses_the_cpu_and_cuda_says_what_to_install(tiny_folder, run):
    assert Linker.load(tiny_folder, device="auto").link("pnuemonia").ids == ["MESH:D011014"]
    done = run("link", "pneumonia", "--index", tiny_folder, "--device", "cuda")
    assert done.returncode and not done.stdout
    assert "make gpu" in done.stderr and len(done.stderr.splitlines()) == 1


def test_an_unknown_device_is_refused(tiny):
    with pytest.raises(NosolinkError, match="unknown device 'gpu'"):
        Linker(tiny.index, device="gpu")


@pytest.mark.skipif(sys.platform != "linux", reason="FAISS has GPUs on Linux alone")
def test_a_gpu_gives_the_links_of_the_exact_cpu_scan(builtin, monkeypatch):
    texts = ["scarred kidneys", "breast and ovarian cancers", "blood pressure too high", "ALS"]
    if not HAS_GPU:
        monkeypatch.setattr(faiss, "get_compile_options", lambda: "GPU")
        monkeypatch.setattr(faiss_gpu, "_PROGRAM", Path(__file__).with_name("stand_in_worker.py"))
    expected = Linker(builtin.index, device="cpu", exact=True).link_many(texts, top_k=3)
    assert Linker(builtin.index, device="cuda").link_many(texts, top_k=3) == expected


@pytest.mark.skipif("GPU" not in faiss.get_compile_options(), reason="needs faiss-gpu")
def test_the_gpu_wheel_has_every_name_that_we_call():
    code = "".join(path.read_text("utf-8") for path in Path(nosolink.__file__).parent.rglob("*.py"))
    names = set(re.findall(r"\bfaiss\.(\w+)", code))
    assert "GpuIndexFlatIP" in names
    assert names <= set(dir(faiss))


def test_the_codes_keep_the_exact_scans_top_concept(data):
    index = build_index(read_vocabulary(data / "medic/medic_06Jul2012.txt"))
    corpora = [
        data / "ncbi/NCBIdevelopset_corpus.txt",
        data / "bc5cdr/CDR_DevelopmentSet.PubTator.txt",
    ]
    texts = [text for text, _ in labelled_mentions(read_corpus(*corpora))]
    quick, exact = (
        Linker(index, device="cpu", exact=exact).search(texts, top_k=1) for exact in (False, True)
    )
    assert np.mean([a[0].id == b[0].id for a, b in zip(quick, exact, strict=True)]) >= 0.999


def test_the_gpu_benchmark_tells_a_true_scan_from_a_false_one(monkeypatch):
    def scans(store):
        exact = cpu_scan(store, exact=True)
        yield "true", exact
        yield "false", lambda queries, k: exact(queries, k + 1)[:, 1:]

    monkeypatch.setattr(speed, "gpu_scans", scans)
    vectors = unit(np.random.default_rng(0).standard_normal((700, 16), np.float32))
    assert [line[4] for line in speed.figures(vectors[:100], vectors[100:])] == ["100.00%", "0.00%"]


ALONE = """
import runpy, sys
import benchmarks.gpu.speed
for path in sys.argv[1:]:
    runpy.run_path(path)
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("nosolink.")))
"""


def test_the_check_of_a_card_imports_only_what_is_linted_for_its_python(tmp_path, capfd):
    assert bare_python(tmp_path, "-c", ALONE, *CONTRACT) == 0
    paths = list(map(Path, capfd.readouterr().out.split()))
    assert all(path.is_relative_to(tmp_path) for path in paths)
    settings = (ROOT / "pyproject.toml").read_text("utf-8")
    [linted] = re.findall(r'"nosolink/(.+)" = "py312"', settings)
    assert "scan" in {path.stem for path in paths} <= {"__init__", *re.findall(r"\w+", linted)}
