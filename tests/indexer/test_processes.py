"""Kills, a full disk, rival writers and open readers, with real processes."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nosolink import Concept, Linker, add_to_index
from nosolink.indexer import format_2, load_index, save_index

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")

# Each process says that it is ready, and waits for a line, so that all start in the same instant.
TOGETHER = "import sys; from nosolink.cli import main; {}\nprint(flush=True); input(); main()"
SMALL_BUILTIN = """
import nosolink, nosolink.indexer.builtin as builtin
def read(name):
    print("building", file=sys.stderr)
    return [nosolink.Concept("X:1", ["gout"])]
builtin.Vocabulary.builtin = read
"""


def start_together(commands, setup="", **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    program = [sys.executable, "-c", TOGETHER.format(setup)]
    processes = [
        subprocess.Popen([*program, *map(str, command)], text=True, **pipes, **options)
        for command in commands
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    return processes


def finished(processes):
    return [(*process.communicate(), process.returncode) for process in processes]


@pytest.mark.parametrize(
    "arguments",
    [
        "add small.index new.csv",
        "build new.csv --encoder encoder -o small.index --force",
        "build new.csv --encoder encoder -o new.index",
        "build new.csv --encoder encoder -o empty",
    ],
)
def test_a_kill_at_any_step_leaves_the_old_index_or_the_new(
    folder, write, tmp_path, tmp_path_factory, arguments
):
    write("new.csv", "id,name\nNEW:1,Gout\n")
    shutil.copytree(next(folder.glob("*/encoder")), tmp_path / "encoder")
    (tmp_path / "empty").mkdir()
    runs, old = tmp_path_factory.mktemp("runs"), load_index(folder)
    script = Path(__file__).with_name("kill_at_each_step.py")
    root = {"PYTHONPATH": str(script.parents[2])}
    command = [sys.executable, "-B", script, tmp_path, runs, *arguments.split()]
    subprocess.run(command, check=True, env=os.environ | root)

    name = next(word for word in arguments.split() if word.endswith((".index", "empty")))
    states = []
    for step in range(len(list(runs.iterdir()))):
        output = runs / str(step) / name
        if (output / "index.json").exists():
            states.append(load_index(output).ids)
            add_to_index(output, [Concept("NEXT:1", ["acne"])])
        else:
            states.append(None)
            assert output.exists() == (name == "empty")
            save_index(old, output)
        # The next writer was not locked out, and swept up.
        manifest = json.loads((output / "index.json").read_text())
        kept = {"index.json", ".lock", manifest["data"], manifest["added"]}
        assert {path.name for path in output.iterdir()} <= kept
    before = old.ids if name == "small.index" else None
    after = [*old.ids, "NEW:1"] if arguments.startswith("add") else ["NEW:1"]
    swap = states.index(after)
    assert swap > 10
    assert states == [before] * swap + [after] * (len(states) - swap)


@pytest.mark.parametrize(
    ("arguments", "room"),
    [
        ("add {0} {1}", 0),
        ("add {0} {1}", 1_000),  # stops in the concepts
        ("add {0} {1}", 4_000),  # in the vectors
        ("build {1} -o {0} --force", 20_000),  # in the vectors
        ("build {1} -o {0}2", 5_000),
    ],
)
def test_a_full_disk_changes_nothing(run, folder, write, snapshot, tmp_path, arguments, room):
    """A limit on the size of files makes writes fail part of the way, as a full disk does."""
    import resource

    file = write("new.csv", "id,name\n" + "".join(f"X:{i},Gout {i}\n" for i in range(40)))
    before, entries = snapshot(tmp_path), set(tmp_path.rglob("*"))
    done = run(
        *(word.format(folder, file) for word in arguments.split()),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode == 1
    assert done.stderr.endswith("could not write (File too large); nothing was changed\n")
    assert snapshot(tmp_path) == before
    assert set(tmp_path.rglob("*")) - entries <= {folder / ".lock"}


def test_rival_additions_all_land_while_readers_keep_working(folder, write):
    early = Linker.load(folder)
    expected = Linker.load(folder).search(["cancers of the breast"])
    files = [write(f"{i}.csv", f"id,name\nNEW:{i},Gout {i}\n") for i in range(4)]
    writers = start_together([["add", folder, file] for file in files])
    sizes = []
    while any(writer.poll() is None for writer in writers):
        sizes.append(len(load_index(folder).ids))
        time.sleep(0.01)
    assert [status for *_, status in finished(writers)] == [0] * 4
    assert sizes == sorted(sizes)
    assert load_index(folder).ids == [*early.index.ids, "NEW:0", "NEW:1", "NEW:2", "NEW:3"]
    assert early.search(["cancers of the breast"]) == expected  # its first search, its files gone


@pytest.mark.parametrize("step", ["verify", "load_file", "load_encoder"])
def test_a_reader_that_a_writer_overtakes_reads_the_new_index(folder, monkeypatch, step):
    original = getattr(format_2, step)

    add_to_index(folder, [Concept("NEW:0", ["acne"])])

    def overtaken(*arguments):
        monkeypatch.setattr(format_2, step, original)
        add_to_index(folder, [Concept("NEW:1", ["gout"])])
        return original(*arguments)

    monkeypatch.setattr(format_2, step, overtaken)
    assert "NEW:1" in load_index(folder).ids


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_of_two_builds_one_stands_whole(write, tmp_path, force):
    files = [write(f"{i}.csv", f"id,name\nNEW:{i},Gout\n") for i in range(2)]
    output = tmp_path / "index"
    ends = finished(start_together([["build", file, "-o", output, *force] for file in files]))
    winners = [[f"NEW:{i}"] for i, (*_, status) in enumerate(ends) if status == 0]
    assert load_index(output).ids in winners
    assert len(winners) == 1 + len(force)
    assert all("already holds an index" in err for _, err, status in ends if status)
    assert set(tmp_path.iterdir()) == {*files, output}


def test_the_default_index_is_built_once_and_again_if_damaged(tmp_path):
    def builds(processes):
        environment = os.environ | {"NOSOLINK_CACHE": str(tmp_path)}
        ends = finished(
            start_together([["link", "gout"]] * processes, SMALL_BUILTIN, env=environment)
        )
        assert all("X:1" in out for out, *_ in ends)
        return sum("building" in err for _, err, _ in ends)

    assert builds(3) == 1
    next(tmp_path.rglob("*.faiss")).write_bytes(b"")
    assert builds(2) == 1


def test_the_default_index_works_without_a_writable_home(write):
    # Under a file, since permissions do not stop root.
    environment = os.environ | {"HOME": str(write("home", ""))}
    for name in ("NOSOLINK_CACHE", "XDG_CACHE_HOME"):
        environment.pop(name, None)
    commands = [["link", "gout"], ["info"]]
    link, info = finished(start_together(commands, SMALL_BUILTIN, env=environment))
    assert (link[2], info[2]) == (0, 0)
    assert "X:1" in link[0]
    assert "Set NOSOLINK_CACHE" in link[1]
