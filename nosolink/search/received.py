"""Pickling an object so that a process which gets it many times makes it once.

A process pool pickles `linker.link_many` anew for every task. This is for what never changes.
"""

import os
from collections import OrderedDict
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

_KEPT = 4

_names: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()
_received: OrderedDict[bytes, Any] = OrderedDict()  # the last used comes last


def reduce_once(original: object, make: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    """What `__reduce__` returns, for an object that `make(*arguments)` makes again."""
    return _receive, (_names.setdefault(original, os.urandom(16)), make, arguments)


def _receive(name: bytes, make: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    made = _received[name] = _received.pop(name, None) or make(*arguments)
    if len(_received) > _KEPT:
        _received.popitem(last=False)
    return made
