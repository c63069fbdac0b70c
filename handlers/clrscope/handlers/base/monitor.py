"""How long work reports progress and learns that the client gave up."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
ProgressListener = Callable[[float, float | None, str | None], None]

_REPORT_INTERVAL_SECONDS = 0.1
_PULSE = 1 / 64
"""The least step of progress."""


class CancelledError(BaseException):
    """Not an Exception, so that a scan that skips unreadable files cannot swallow it."""


class Monitor:
    """The listener's numbers only rise, as MCP demands: a part that counts from zero again is added to the last."""

    def __init__(self, listener: ProgressListener | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()
        self._last_report = 0.0
        self._lock = threading.Lock()
        self._earlier_parts = 0.0
        self._sent: tuple[float, float | None, str | None] = (-_PULSE, None, None)

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise CancelledError

    def report(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Also a point of cancellation. Cheap enough for a loop: reports are thinned out."""
        self.check()
        if self._listener and time.monotonic() - self._last_report >= _REPORT_INTERVAL_SECONDS:
            with self._lock:
                if self._earlier_parts + done <= self._sent[0]:
                    self._earlier_parts = self._sent[0] + _PULSE - done
                self._send(self._earlier_parts + done, total and self._earlier_parts + total, message)

    def pulse(self, quiet_seconds: float) -> None:
        """Says that the work goes on, if nothing else has for that long."""
        with self._lock:
            if time.monotonic() - self._last_report >= quiet_seconds:
                done, total, message = self._sent
                self._send(done + _PULSE, total, message)

    def _send(self, done: float, total: float | None, message: str | None) -> None:
        self._last_report, self._sent = time.monotonic(), (done, total and max(total, done), message)
        if self._listener:
            self._listener(*self._sent)

    def track(self, items: Sequence[T], describe: Callable[[T], str] = str) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(done, len(items), describe(item))
            yield item
