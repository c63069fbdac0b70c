"""Keeps a session attached to whichever app `dotnet watch` is running.

Each app waits in the startup hook until the one before it is gone and its own breakpoints are set.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from typing import Literal

import psutil

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.debug.start.holding import Command
from clrscope.handlers.debug.start.kinds import Attach
from clrscope.handlers.debug.start.process import OwnedProcess
from clrscope.handlers.debug.watch.edits import last_edit_ns
from clrscope.handlers.debug.watch.moving_lines import MovingLines
from clrscope.handlers.debug.watch.process import Event, start_watching
from clrscope.handlers.diagnostics.processes import describe_process
from clrscope.handlers.toolchain.children import end_tree

Phase = Literal["building", "attached", "buildFailed", "waitingForEdit", "ended"]

_MAX_ERRORS = 10
_NOTICE_SECONDS = 15
_SETTLE_SECONDS = 10
_QUIET_SECONDS = 0.5
_QUIET_CPU_SECONDS = 0.015
_DEATH_SECONDS = 5
_POLL_SECONDS = 0.01
_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, session: DebugSession, command: Command) -> None:
        self.phase: Phase = "building"
        self.process: OwnedProcess | None = None
        self.app: psutil.Process | None = None
        self.starts = 0
        self.reported_starts = 0
        self.notes: list[str] = []
        """For the next report."""
        self.build_errors: list[str] = []
        self.problem: str | None = None
        self._session = session
        self._command = command
        self._lines = MovingLines()
        self._worker: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()
        self._switching = asyncio.Lock()
        self._built_ns = 0
        """Edits up to this time are in the latest build."""
        self._has_app_started = False
        """Since the latest build began."""

    async def start(self) -> None:
        """In place of any earlier watcher."""
        async with self._switching:
            await self._stop()
            if self._session.is_closed:
                return
            await self._on_building()
            events: asyncio.Queue[Event] = asyncio.Queue()
            self.process = await start_watching(self._command, self._session.output, events.put_nowait)
            self._worker = asyncio.create_task(self._follow(events))

    async def close(self) -> None:
        async with self._switching:
            await self._stop()
            self._enter("ended")

    async def _stop(self) -> None:
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])
        await self._end_processes()

    async def _end_processes(self) -> None:
        if self.process:
            await self.process.end()
            self.process = None
        await self._end_app()

    async def until_built(self, seconds: float) -> None:
        await self._until(lambda: self.phase != "building", seconds)

    async def catch_up(self, seconds: float, _: Monitor) -> bool:
        """Waits for the build of an edit and for its app. Whether that app is news, so that no stop need be awaited."""
        deadline = time.monotonic() + seconds
        await self._until_edit_is_noticed(seconds)
        await self.until_built(deadline - time.monotonic())
        if self.starts == self.reported_starts:
            return False
        await self._until_app_settles(min(deadline, time.monotonic() + _SETTLE_SECONDS))
        return True

    async def _until_app_settles(self, deadline: float) -> None:
        """An app that is still starting may be about to reach a breakpoint, and a server is not yet listening."""
        used, session = -1.0, self._session
        with contextlib.suppress(psutil.Error):
            while (app := self.app) and session.state == "running" and (left := deadline - time.monotonic()) > 0:
                before, used = used, sum(app.cpu_times()[:2])
                if used - before < _QUIET_CPU_SECONDS and session.run and not session.run.lock.locked():
                    return
                await session.wait(round(min(left, _QUIET_SECONDS) * 1000))

    async def remember_lines(self) -> None:
        if run := self._session.run:
            await asyncio.to_thread(self._lines.remember, self._session.breakpoints, run.program.sources)

    async def _until_edit_is_noticed(self, seconds: float) -> None:
        """So that the old stop or error is not taken for the news."""
        run = self._session.run
        edited_ns = await asyncio.to_thread(last_edit_ns, self._command.cwd, run.program if run else None)
        await self._until(lambda: self._built_ns >= edited_ns or self.phase == "ended", min(seconds, _NOTICE_SECONDS))
        if seconds >= _NOTICE_SECONDS:
            self._built_ns = max(self._built_ns, edited_ns)  # The file is not watched: do not wait for it again.

    async def _until(self, holds: Callable[[], bool], seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    await self._changed.wait()

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._session.expect_process(phase in ("building", "attached"))
        self._changed.set()
        self._changed = asyncio.Event()

    async def _follow(self, events: asyncio.Queue[Event]) -> None:
        while self.phase != "ended":
            event = await events.get()
            try:
                await self._handle(event)
            except Exception as error:  # The next edit deserves its chance, and the user a reason.
                if not isinstance(error, ToolError | psutil.Error):
                    _log.exception("Could not follow dotnet watch")
                self.problem = str(error)
                await self._end_app()

    async def _handle(self, event: Event) -> None:
        if event.kind == "building":
            await self._on_building()
        elif event.kind == "error" and not self._has_app_started:
            self.build_errors = list(dict.fromkeys([*self.build_errors, event.text]))[:_MAX_ERRORS]
        elif event.kind == "started":
            await self._attach(int(event.text))
        elif event.kind == "exited":
            await self._end_app()
            self._enter("building")
        elif event.kind == "idle":
            if not self._has_app_started and not self.build_errors:
                self.problem = "The app did not start under the debugger. See output."
            self._enter("waitingForEdit" if self._has_app_started else "buildFailed")
        elif event.kind == "ended":
            self.problem = "dotnet watch has ended. See output, and call restart to run it again."
            await self._end_processes()
            self._enter("ended")

    async def _on_building(self) -> None:
        began_ns = time.time_ns()
        await self._end_app()
        self.build_errors, self.problem, self._has_app_started = [], None, False
        self._built_ns = max(self._built_ns, began_ns)
        self._enter("building")

    async def _attach(self, process_id: int) -> None:
        await self._end_app()
        self.build_errors, self._has_app_started = [], True
        self.app = psutil.Process(process_id)
        described = await asyncio.to_thread(describe_process, process_id)
        self.notes += await asyncio.to_thread(self._lines.follow, self._session.breakpoints)
        await self._session.start(Attach(process_id, described.assembly if described else None, is_ours=True))
        self._command.hold.release(process_id)
        self.starts += 1
        self._enter("attached")
        await self.remember_lines()

    async def _end_app(self) -> None:
        """SDK 10 kills `dotnet run` and leaves the app alive, holding its port."""
        if app := self.app:
            await asyncio.to_thread(_kill_and_wait, app)
        await self._session.release()
        self.app = None


def _kill_and_wait(app: psutil.Process) -> None:
    deadline = time.monotonic() + _DEATH_SECONDS
    with contextlib.suppress(psutil.Error):
        if app.is_running():  # False if the id has been reused.
            end_tree(app.pid)
        # An orphan may never be reaped, but with only its first thread left it holds nothing.
        while app.is_running() and (app.status() != psutil.STATUS_ZOMBIE or app.num_threads() > 1):
            if time.monotonic() > deadline:
                break
            time.sleep(_POLL_SECONDS)
