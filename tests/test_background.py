"""Work on a second thread."""

import subprocess
import sys
import threading
import time

import pytest

from nosolink.background import BackgroundCall, aside, in_turns

OUTLIVING = """
import sys, threading
from nosolink import Concept, Linker

def work():
    threading.main_thread().join()
    Linker.build([Concept("1", ["gout"])]).extend([Concept("2", ["acne"])]).save(sys.argv[1])

threading.Thread(target=work).start()
"""


def test_an_error_is_raised_where_the_result_is_asked_for():
    with pytest.raises(ZeroDivisionError):
        BackgroundCall(divmod, 1, 0).result()


def test_a_block_that_fails_still_waits_for_the_call():
    done = []
    with pytest.raises(KeyError), BackgroundCall(lambda: done.append(time.sleep(0.05))):
        raise KeyError
    assert done


def test_a_thread_that_outlives_the_main_one_can_build(tmp_path):
    subprocess.run([sys.executable, "-c", OUTLIVING, tmp_path / "index"], check=True)
    assert (tmp_path / "index" / "index.json").is_file()


def test_turns_keep_the_order_and_pass_on_an_error():
    assert in_turns(str, range(50)) == list(map(str, range(50)))
    with pytest.raises(ZeroDivisionError):
        in_turns(lambda n: 1 / (n - 7), range(50))


def test_a_thread_goes_on_only_while_the_others_are_aside():
    inside, all_aside = [], threading.Barrier(3, timeout=30)

    def work(item):
        inside.append(item)
        time.sleep(0.01)
        alone = inside == [item]
        inside.remove(item)
        with aside():
            all_aside.wait()
        return alone and in_turns(str, [1, 2])

    assert in_turns(work, range(6)) == [["1", "2"]] * 6
