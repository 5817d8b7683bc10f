"""Work on other threads, for calls that let go of the GIL."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Semaphore, Thread
from typing import Any, Self

THREADS = 3  # so that one has Python to run while two wait for FAISS
_turn: ContextVar[Semaphore | None] = ContextVar("turn", default=None)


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


def in_turns[T, R](function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map on a few threads. They take turns, and one goes on while others have stepped `aside`.

    Left to the GIL, they would change places at every call of NumPy's, which is slower than one.
    """
    if len(items) < 2 or takes_turns():
        return list(map(function, items))
    results: dict[int, R] = {}
    waiting, turn = deque(enumerate(items)), Semaphore()

    def work() -> None:
        try:
            with turn, _turn.set(turn):
                while job := _next(waiting):
                    results[job[0]] = function(job[1])
        finally:
            waiting.clear()  # after an error or Ctrl-C, the other threads stop too

    with ExitStack() as stack:
        others = [stack.enter_context(BackgroundCall(work)) for _ in items[1:THREADS]]
        work()
    for other in others:
        other.result()
    return [results[place] for place in range(len(items))]


def takes_turns() -> bool:
    return _turn.get() is not None


@contextmanager
def aside() -> Iterator[None]:
    """Around long work without the GIL, during which another thread may take its turn."""
    if not (turn := _turn.get()):
        yield
        return
    turn.release()
    try:
        yield
    finally:
        turn.acquire()


def _next[T](waiting: deque[T]) -> T | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
