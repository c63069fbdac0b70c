"""Work that may take longer than a client waits for one call, as a build does."""

import asyncio
import time
from collections.abc import Callable
from typing import Generic, TypeVar

import anyio

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import number_variable

T = TypeVar("T")

_WAIT_SECONDS = 45
_PROGRESS_SECONDS = 1


def build_wait_seconds() -> float:
    """How long one call waits for a build. Many clients give a call up after a minute."""
    return number_variable("BUILD_WAIT_SECONDS", _WAIT_SECONDS, allows_zero=True)


class Background(Generic[T]):
    """Runs blocking work in a thread, with a monitor of its own, so that it goes on when the call returns."""

    def __init__(self, work: Callable[[Monitor], T]) -> None:
        self.doing = "Building"
        self._began = time.monotonic()
        self._monitor = Monitor(self._note)
        # Not asyncio's few threads, which the debugging sessions need.
        self.result = asyncio.ensure_future(anyio.to_thread.run_sync(work, self._monitor, abandon_on_cancel=True))
        self.result.add_done_callback(lambda done: done.cancelled() or done.exception())  # Nobody need collect it.

    def _note(self, _done: float, _total: float | None, message: str | None) -> None:
        self.doing = message or self.doing

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    async def wait(self, seconds: float, monitor: Monitor) -> bool:
        """Whether it is done. The progress that it reports is the seconds spent."""
        deadline = time.monotonic() + seconds
        while not self.result.done() and (left := deadline - time.monotonic()) > 0:
            await asyncio.wait([self.result], timeout=min(left, _PROGRESS_SECONDS))
            if not self.result.done():
                monitor.report(round(self.seconds, 1), None, self.doing)
        return self.result.done()

    async def wait_or_cancel(self, monitor: Monitor) -> bool:
        """For the call that began it: the work ends if that call is cancelled."""
        try:
            return await self.wait(build_wait_seconds(), monitor)
        except BaseException:
            self.cancel()
            raise

    def cancel(self) -> None:
        self._monitor.cancel()
        self.result.cancel()
