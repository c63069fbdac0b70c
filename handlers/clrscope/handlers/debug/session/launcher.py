"""Builds and starts a session's program, and goes on with a build after the call that asked for it has returned."""

import asyncio
import math
import time
from collections.abc import Callable

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.debug.compiled.launching import ProbedLaunch
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.debug.start.background import Background, build_wait_seconds
from clrscope.handlers.debug.start.kinds import Launch

_CALL_SECONDS = 55

Prepare = Callable[[Launch | None, bool, Monitor], Launch]
"""Given the last launch, if any, and whether to rebuild. It blocks."""


class Launcher:
    def __init__(self, session: DebugSession, prepare: Prepare) -> None:
        self.build: Background[Launch] | None = None
        """While one goes on that no call is waiting for."""
        self.failure: Exception | None = None
        """Why the latest build or start came to nothing."""
        self._session = session
        self._prepare = prepare
        self._last: Launch | None = None
        self._starting: asyncio.Task[None] | None = None
        self._untold: Exception | None = None
        session.restarter, session.catch_up = self.restart, self._catch_up

    async def start(self, build: Background[Launch], monitor: Monitor) -> None:
        """Now if the build is done, else when it is."""
        if build.result.done():
            self._session.answer_by = time.monotonic() - build.seconds + _CALL_SECONDS if not self.build else math.inf
            self._last = launch = build.result.result()
            if not isinstance(launch, ProbedLaunch):  # Its path is a temporary one.
                self._session.program = str(launch.assembly if launch.is_host else launch.program)
            await self._session.start(launch, monitor)
        else:
            self.build, self._session.is_building = build, True
            self._session.on_close.append(self._give_up)
            self._session.expect_process(True)
            self._starting = asyncio.create_task(self._start_when_built(build))

    async def _start_when_built(self, build: Background[Launch]) -> None:
        try:
            await build.result
            await self.start(build, Monitor())
        except Exception as error:
            self.failure = self._untold = error
        finally:
            self.build, self._session.is_building = None, False
            if self._give_up in self._session.on_close:
                self._session.on_close.remove(self._give_up)
            self._session.expect_process(False)

    async def _give_up(self) -> None:
        if self.build and self._starting:
            self.build.cancel()
            await asyncio.wait([self._starting])

    async def restart(self, rebuild: bool, monitor: Monitor) -> None:
        if self.build and not rebuild:
            await self._catch_up(build_wait_seconds(), monitor)
            return
        await self._give_up()
        self.failure = self._untold = None
        if rebuild:
            await self._session.release()  # On Windows a running program locks its files.
        build = Background(lambda own: self._prepare(self._last, rebuild, own))
        await build.wait_or_cancel(monitor)
        try:
            await self.start(build, monitor)
        except ToolError as error:
            self.failure = None if self._session.live_run else error
            raise

    async def _catch_up(self, seconds: float, monitor: Monitor) -> bool:
        deadline = time.monotonic() + seconds
        if self.build and self._starting and await self.build.wait(seconds, monitor):
            await asyncio.wait([self._starting], timeout=max(deadline - time.monotonic(), 0))
        return False

    def raise_failure(self) -> None:
        """Of a build or a start that no call was waiting for. It is told once."""
        failure, self._untold = self._untold, None
        if failure:
            raise failure
