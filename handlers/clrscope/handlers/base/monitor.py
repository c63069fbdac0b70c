"""How long work reports progress and learns that the client gave up."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
ProgressListener = Callable[[float, float | None, str | None], None]

_REPORT_INTERVAL_SECONDS = 0.1


class CancelledError(BaseException):
    """Not an Exception, so that a scan that skips unreadable files cannot swallow it."""


class Monitor:
    def __init__(self, listener: ProgressListener | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()
        self._last_report = 0.0

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def report(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Also a point of cancellation. Cheap enough for a loop: reports are thinned out."""
        self.check()
        if self._listener and (now := time.monotonic()) - self._last_report >= _REPORT_INTERVAL_SECONDS:
            self._last_report = now
            self._listener(done, total, message)

    def track(self, items: Sequence[T], describe: Callable[[T], str] = str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(done, len(items), describe(item))
            yield item
