"""The large models take turns in memory. Each needs 300 MB, and is back in a quarter of a second."""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_lock = threading.RLock()
_resident: list[Callable[[], object]] = []  # How to unload the one that was used last.


def trim_heap() -> None:
    """Give back what has been freed, which glibc would keep."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def make_room() -> None:
    with _lock:
        while _resident:
            _resident.pop()()
        trim_heap()


@contextmanager
def in_memory(unload: Callable[[], object]) -> Iterator[None]:
    """For running one. `unload` is called when another needs the room."""
    with _lock:
        if _resident != [unload]:
            make_room()
            _resident.append(unload)
        yield
