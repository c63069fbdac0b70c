"""Keeps two servers from filling the same cache folder at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from clrscope.handlers.base.monitor import Monitor

_POLL_SECONDS = 0.1


@contextmanager
def locked(folder: Path, monitor: Monitor) -> Iterator[None]:
    """Waiting can be cancelled. The system releases the lock of a process that dies."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{folder}.lock")
    while not lock.is_locked:
        monitor.check()
        with suppress(Timeout):
            lock.acquire(timeout=_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()
