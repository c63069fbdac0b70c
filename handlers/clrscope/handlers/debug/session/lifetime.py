"""How a run starts and ends: its process, its adapter, and its exit.

The debugger always attaches. A program that we launch is held before its first line until that is done.
"""

import asyncio
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.absent import AbsentAdapter
from clrscope.handlers.debug.adapter.dap import Body, RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.breakpoints.bindings import Bindings, Breakpoint
from clrscope.handlers.debug.compiled.launching import ProbedLaunch
from clrscope.handlers.debug.compiled.running import RunProbes
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.start.holding import Command
from clrscope.handlers.debug.start.kinds import Attach, Launch, Start
from clrscope.handlers.debug.start.process import OwnedProcess
from clrscope.handlers.diagnostics.foreign import Liveness, temporary_folder_of

_HOLD_SECONDS = 40
_LOAD_SECONDS = 10
_DETACH_SECONDS = 5
_TERMINATE_SECONDS = 1
_LIVENESS_SECONDS = 0.5
_RELEASE_WARNING = "You are debugging a Release build of "
"""It comes for each optimised library with symbols. A breakpoint that cannot bind there says so itself."""


class Lifetime:
    adapter: Adapter
    bindings: Bindings

    def __init__(self, start: Start, program: Program, output: OutputBuffer, on_change: Callable[[], None]) -> None:
        self.start = start
        self.program = program
        self.process: OwnedProcess | None = None
        """What we launched: the debugged process, or a parent of it."""
        self.process_id = start.process_id if isinstance(start, Attach) else None
        self.has_ended = False
        self.exit_code: int | None = None
        self.problem: str | None = None
        """What went wrong in the debugger as the run ended."""
        self.has_asked_for_input = False
        """It began to wait for input, and no call has yet ended its own wait for that."""
        self.first_line = output.total
        """How many lines of the session's output came before this run."""
        self.probes = RunProbes(start.probed, output) if isinstance(start, ProbedLaunch) else None
        self._output = output
        self._on_change = on_change
        self._liveness = Liveness(start.process_id) if isinstance(start, Attach) else None
        self._is_attached = False
        self._main_loaded = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._ending: asyncio.Task[None] | None = None

    async def launch(self, command: Command) -> None:
        """Call before `connect`, so that the runtime and the adapter start side by side."""
        command = self.probes.with_variables(command) if self.probes else command
        self.process = await OwnedProcess.start(command, self._on_printed, self._on_told)
        if self.probes:
            self.probes.interleave_with(self.process.pid)
        self.process.exited.add_done_callback(self._on_exit)
        if isinstance(self.start, Launch) and self.start.stdin is not None:
            self.process.send(self.start.stdin)
            self.process.end_input()

    async def connect(self, executable: Path | None, breakpoints: list[Breakpoint]) -> None:
        """With no executable the program only runs."""
        try:
            self.adapter = (
                await Adapter.start([executable, "--interpreter=vscode"], self._variables(), self._on_event)
                if executable
                else AbsentAdapter()
            )
        except BaseException:
            if self.process:
                await asyncio.shield(self.process.end())
            raise
        self.bindings = Bindings(self.adapter, self.program, breakpoints)
        self.adapter.reading.add_done_callback(self._on_adapter_gone)

    @property
    def has_debugger(self) -> bool:
        return not isinstance(self.adapter, AbsentAdapter)

    async def apply_breakpoints(self) -> None:
        if self.probes:
            self.probes.switch_on(self.bindings.breakpoints)
        if self.has_debugger:
            await self.bindings.synchronise()

    def _variables(self) -> dict[str, str]:
        """The runtime's debugging pipes lie in its temporary folder, and the adapter looks in its own."""
        start = self.start
        folder = start.env.get("TMPDIR") if isinstance(start, Launch) else temporary_folder_of(start.process_id)
        env = {**os.environ, **({} if folder is None else {"TMPDIR": folder})}
        return {name: value for name, value in env.items() if value}

    async def begin(self) -> None:
        """Breakpoints are in place before the program runs a line. On failure nothing is left behind."""
        try:
            await self.adapter.initialize()
            await self._attach()
            self._is_attached = True
            if self.process and self.process_id:
                self.process.hold.release(self.process_id)
            self._spawn(self._watch_liveness())
        except BaseException as error:
            await self.end()
            if isinstance(error, RefusedError | TimeoutError):
                raise self._start_failure(error) from None
            raise

    async def _attach(self) -> None:
        await self.apply_breakpoints()
        if self.process:
            self.process_id = await asyncio.wait_for(self.process.until_held(), _HOLD_SECONDS)
        if self.process_id is None:
            raise RefusedError("launch", "It ended before its first line.")
        stop_at_entry = isinstance(self.start, Launch) and self.start.stop_at_entry
        await self.adapter.attach(self.process_id, just_my_code=self.program.just_my_code, stop_at_entry=stop_at_entry)
        await self.adapter.configuration_done()
        if not self.process:
            loading = asyncio.create_task(self._main_loaded.wait())
            await asyncio.wait([loading, self.adapter.reading], timeout=_LOAD_SECONDS, return_when="FIRST_COMPLETED")
            loading.cancel()
            # The adapter announces a module before it binds its breakpoints. This request has to wait for that.
            await self.adapter.threads()

    def _start_failure(self, error: RefusedError | TimeoutError) -> ToolError:
        reason = error.reason if isinstance(error, RefusedError) else f"It was not ready within {_HOLD_SECONDS} s."
        if isinstance(self.start, Attach) or self.process_id:
            message = f"The debugger could not attach to process {self.process_id}: {reason}"
            advice = "Check that it runs as this user, with no other debugger and without DOTNET_EnableDiagnostics=0."
            return ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion=advice)
        printed = "\n".join(self._output.unreported(2_000).lines)
        message = f"{(self.start.assembly or self.start.program).name} did not start: {printed or reason}"
        return ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion="Check that it runs without the debugger.")

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _on_event(self, event: str, body: Body) -> None:
        if event == "output" and not body["output"].startswith(_RELEASE_WARNING):  # Debug.WriteLine, or a warning.
            self._output.write(body["output"], body.get("category", "stdout"))
        elif event == "module":
            if (main := self.program.code.main) is None or main.name == Path(body["module"]["path"]).name:
                self._main_loaded.set()
        elif event == "terminated" and not self.process:  # Our own process tells us itself, and with its exit code.
            self._begin_ending()

    def _on_printed(self, data: bytes) -> None:
        self._output.write(data)

    def _on_told(self, what: str, number: int) -> None:
        if what == "logged" and self.probes:
            self.probes.pass_on_logs(until=number)
        elif what == "reading" and self.waits_for_input:
            self.has_asked_for_input = True
            self._on_change()

    @property
    def waits_for_input(self) -> bool:
        return bool(self.process and self.process.waits_for_input and not self._ending)

    def _on_exit(self, exited: asyncio.Future[int]) -> None:
        if self._is_attached and not self._ending:
            self.exit_code = exited.result()
            self._begin_ending()

    async def _watch_liveness(self) -> None:
        while self._liveness and not self._ending:
            await asyncio.sleep(_LIVENESS_SECONDS)
            await self.notice_death()

    async def notice_death(self) -> None:
        """The adapter misses the death of an attached program until its parent has reaped it."""
        if self._is_attached and self._liveness and not self._liveness.is_alive():
            await self.end()

    def _on_ending(self) -> None:
        """The run has begun to end."""

    def _on_adapter_gone(self, _: object) -> None:
        if not self._ending:
            fate = "The program was ended with it." if self.process else "The program may be frozen; restart it if so."
            self.problem = f"The debugger ended unexpectedly. {fate}{self.adapter.cause}"
            self._begin_ending()

    async def end(self) -> None:
        """Ends a launched program with its children, or detaches. Finishes even if the caller is cancelled."""
        await asyncio.shield(self._begin_ending())

    def _begin_ending(self) -> asyncio.Task[None]:
        if self._ending is None:
            self._on_ending()
            self._ending = asyncio.create_task(self._end())
        return self._ending

    async def _end(self) -> None:
        try:
            if self.process:
                await self.process.end()
            if self.process or (self._liveness and not self._liveness.is_alive()):
                await self.adapter.close(_TERMINATE_SECONDS)  # Nothing is left for it to let go of.
                return
            is_ours = isinstance(self.start, Attach) and self.start.is_ours
            seconds = _TERMINATE_SECONDS if is_ours else _DETACH_SECONDS
            with falling_back(ToolError):
                await self.adapter.disconnect(seconds, terminate=is_ours)
            await self.adapter.close(seconds)
        finally:
            if self.probes:
                self.probes.pass_on_logs()
            self.has_ended = True
            self._on_change()
