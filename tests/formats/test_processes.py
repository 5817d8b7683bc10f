"""What only a real process shows: pipes, signals, a full disk and a terminal."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

resource = pytest.importorskip("resource", reason="these tests need a POSIX system")

MANY = b"pneumonia\n" * 20_000


@pytest.fixture
def start(tiny_folder):
    def start(*arguments, **options):
        command = [sys.executable, "-m", "nosolink", "link", "--index", tiny_folder, *arguments]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(command, **pipes | options)

    return start


def wait_for_rows(folder, writers=1):
    deadline = time.monotonic() + 120
    while sum(path.stat().st_size > 10_000 for path in folder.glob(".*.partial")) < writers:
        assert time.monotonic() < deadline, "nothing was written"
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("given", "options"),
    [
        (b"pneumonia\n", []),
        (b"id;dx\n1;pneumonia\n", ["--column", "dx"]),
        (b"id,diagnosis\n1,pneumonia\n", []),
        (b'{"text": "pneumonia"}\n', ["-i", "-"]),
        (b"1|t|pneumonia\n1\t0\t9\tpneumonia\tDisease\n", ["-", "-o", "/dev/stdout"]),
    ],
)
def test_standard_input_gives_results_on_stdout_and_the_count_on_stderr(start, given, options):
    output, errors = start(*options, "--format", "jsonl").communicate(given)
    assert json.loads(output)["ids"] == ["MESH:D011014"]
    assert errors == b"1 linked, 0 abstained\n"


def test_a_table_that_trickles_in_is_still_told_from_text(start):
    with start() as process:
        process.stdin.write(b"id,dx\n")
        process.stdin.flush()
        time.sleep(3)
        assert b"a table or plain text" in process.communicate(b"1,gout\n2,flu\n")[1]


def test_a_device_needs_no_force_and_is_never_replaced(start, save):
    log = save("log", "before\n")
    with log.open("a") as appending:
        processes = [start("flu", "-o", to, stdout=appending) for to in ("/dev/stdout", os.devnull)]
        assert [process.communicate()[1] for process in processes] == [b"", b""]
    assert log.read_text().startswith("before\nmention")


def test_a_closed_pipe_is_quiet(start, save):
    with start("-i", save("in.txt", MANY)) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("sign", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_killed_run_leaves_the_old_file(start, save, tmp_path, sign):
    old = save("out.csv", "old")
    with start("-o", old, "--force") as process:
        process.stdin.write(MANY)
        process.stdin.flush()
        wait_for_rows(tmp_path)
        process.send_signal(sign)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert old.read_text() == "old"
    assert sign == signal.SIGKILL or list(tmp_path.iterdir()) == [old]


def test_of_two_writers_one_wins_whole_and_a_reader_goes_on(start, save, tmp_path):
    path = save("out.csv", "old")
    path.chmod(0o600)
    to = "-o", path, "--force"
    with path.open() as reader, start(*to) as first, start(*to) as second:
        for process in (first, second):
            process.stdin.write(MANY)
            process.stdin.flush()
        wait_for_rows(tmp_path, writers=2)
        assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
        first.communicate(b"flu\n")
        second.communicate()
        assert reader.read() == "old"
    assert (first.returncode, second.returncode) == (0, 0)
    assert len(path.read_text().splitlines()) == 20_001


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet", "xlsx"])
def test_a_full_disk_leaves_the_old_file(start, save, tmp_path, suffix):
    old = save(f"out.{suffix}", "old")
    process = start(
        "-o",
        old,
        "--force",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)),
    )
    [line] = process.communicate(MANY)[1].decode().splitlines()
    assert line.startswith(f"nosolink: could not write {old}")
    assert (process.returncode, old.read_text(), list(tmp_path.iterdir())) == (1, "old", [old])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
def test_a_full_disk_behind_stdout_is_one_line(start):
    with Path("/dev/full").open("w") as full:
        errors = start("flu", stdout=full).communicate()[1]
    assert errors == b"nosolink: could not write the results: No space left on device\n"


def test_the_input_is_never_the_output_under_another_name(start, save, tmp_path):
    path = save("in.txt", "flu\n")
    (tmp_path / "alias.txt").symlink_to(path)
    with path.open() as reading, path.open("a") as appending:
        processes = [
            start("-o", tmp_path / "alias.txt", stdin=reading),
            start("-i", path, stdout=appending),
        ]
        assert all(b"is the input" in process.communicate()[1] for process in processes)
    assert path.read_text() == "flu\n"


def test_a_terminal_shows_progress(start, save, tmp_path):
    screen, terminal = os.openpty()
    arguments = ["-i", save("in.txt", MANY), "-o", tmp_path / "out.csv"]
    with start(*arguments, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the terminal has closed
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"20,000 mentions" in shown
    assert b"20,000 linked, 0 abstained" in shown
