"""Long work in a thread, in a way that holds up no other request."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

_INTERVAL = 0.0002  # seconds

_lock = Lock()
_earlier: list[float] = []  # the interval that each running call found


async def in_thread[R](function: Callable[..., R], *arguments: Any) -> R:
    with _quick_switches():
        return await asyncio.to_thread(function, *arguments)


@contextmanager
def _quick_switches() -> Iterator[None]:
    """Make a busy thread hand over the interpreter's lock soon.

    A request lets go of it in each of its hundreds of NumPy and FAISS calls, and by default would
    wait 5 ms to get it back every time. The last call to end restores what the first one found.
    """
    with _lock:
        _earlier.append(sys.getswitchinterval())
        sys.setswitchinterval(_INTERVAL)
    try:
        yield
    finally:
        with _lock:
            sys.setswitchinterval(_earlier.pop())
