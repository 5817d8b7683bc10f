"""The Ray recipe on a local cluster, and one linker shared by threads or sent to processes."""

import multiprocessing
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq

from nosolink import Linker
from nosolink.integrations import annotate_column, link_column

TEXTS = ["Wilson's disease", "breast and ovarian cancer", "pnuemonia", "ibuprofen", ""]
CLUSTER = """
import ray
ray.init("local", num_cpus=3, include_dashboard=False, object_store_memory=2**28, _temp_dir={!r})
assert ray.util.get_node_ip_address() == "127.0.0.1"
"""


def test_the_recipe_gives_what_one_process_gives(examples, builtin, environment, tmp_path):
    texts = [None, *TEXTS, *(f"type {number} diabetes" for number in range(30))] * 20
    visits = pa.table({"visit": range(len(texts)), "diagnosis": texts, "reason": texts})
    pq.write_to_dataset(visits, tmp_path / "visits", max_rows_per_file=200, row_group_size=200)
    notes = ["Has asthma. No fever.", None, "Seen today.", "Her mother had gout."] * 50
    pq.write_to_dataset(pa.table({"visit": range(200), "note": notes}), tmp_path / "notes")

    # With no cluster file at home, Ray asks the clouds' metadata services where it is running,
    # even with usage statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    environment |= {
        "HOME": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # loopback alone, on every system
    }
    recipe = "\n".join(examples("ray.md"))
    with tempfile.TemporaryDirectory() as short:  # a socket's path must be short
        command = [sys.executable, "-c", CLUSTER.format(short) + recipe]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=300)

    links = link_column(texts, builtin).rename_columns({"reason": "link_reason"})
    expected = visits.to_pydict() | links.to_pydict()
    assert pq.read_table(tmp_path / "linked").sort_by("visit").to_pydict() == expected
    mentions = annotate_column(notes, builtin).rename_columns({"row": "visit"})
    order = [("visit", "ascending"), ("start", "ascending")]
    assert pq.read_table(tmp_path / "mentions").sort_by(order).to_pydict() == mentions.to_pydict()


def test_threads_share_a_linker_from_its_first_use(builtin):
    batches = [[f"{text} {number}" for text in TEXTS] + TEXTS for number in range(64)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Linker.load().link_many, batches)) == [
            builtin.link_many(batch) for batch in batches
        ]


def test_a_linker_goes_to_a_fresh_process(tiny_folder):
    linker = Linker.load(tiny_folder)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(linker.link_many, TEXTS).result() == linker.link_many(TEXTS)
