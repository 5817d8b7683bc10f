"""Work on a second thread, for calls that let go of the GIL."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Thread
from typing import Any, Self


class BackgroundCall[R]:
    """Starts a call at once. A `with` block does not end before the call has.

    Not an executor, which refuses work from threads that outlive the main one.
    """

    def __init__(self, function: Callable[..., R], *arguments: Any) -> None:
        self._future: Future[R] = Future()
        self._thread = Thread(target=self._run, args=(function, *arguments))
        self._thread.start()

    def _run(self, function: Callable[..., R], *arguments: Any) -> None:
        try:
            self._future.set_result(function(*arguments))
        except BaseException as error:
            self._future.set_exception(error)

    def result(self) -> R:
        return self._future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.join()


def in_pairs[T, R](function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map on two threads, so that one runs Python while the other waits for FAISS."""
    if len(items) < 2:
        return list(map(function, items))
    results: dict[int, R] = {}
    waiting = deque(enumerate(items))

    def work() -> None:
        try:
            while job := _next(waiting):
                results[job[0]] = function(job[1])
        finally:
            waiting.clear()  # after an error or Ctrl-C, the other thread stops too

    with BackgroundCall(work) as other:
        work()
    other.result()
    return [results[place] for place in range(len(items))]


def _next[T](waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
