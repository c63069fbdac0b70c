"""Lets only so many threads at a time do the same work."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

_CHECK_SECONDS = 0.05


class WorkTurns:
    """Threads with different keys never wait for each other. A thread must not ask for a key that it holds."""

    def __init__(self, at_once: int = 1) -> None:
        self._at_once = at_once
        self._lock = threading.Lock()
        self._seats: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()

    @contextmanager
    def taken(self, key: Hashable, check: Callable[[], None] = lambda: None) -> Iterator[None]:
        """`check` may raise to give up the wait."""
        with self._lock:
            seats = self._seats.setdefault(key, threading.Semaphore(self._at_once))
        while not seats.acquire(timeout=_CHECK_SECONDS):
            check()
        try:
            yield
        finally:
            seats.release()
