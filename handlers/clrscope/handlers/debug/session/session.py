"""A debugging session: an id, breakpoints and output that outlive any one process."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.adapter.netcoredbg import Resume
from clrscope.handlers.debug.breakpoints.bindings import Breakpoint, BreakpointStatus
from clrscope.handlers.debug.compiled.halts import without_halt
from clrscope.handlers.debug.compiled.launching import ProbedLaunch
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import Place, Program
from clrscope.handlers.debug.program.sources import SourceMap
from clrscope.handlers.debug.session.run import Run
from clrscope.handlers.debug.start.holding import built_hook, command_for
from clrscope.handlers.debug.start.kinds import Launch, Start
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg, require_netcoredbg
from clrscope.handlers.types.library import Library

State = Literal["running", "stopped", "exited"]

_PATIENT_SECONDS = 10.0
_TEST_SECONDS = 30.0
_BRIEF_SECONDS = 1.0


class DebugSession:
    """Made by `Sessions.opening`. Tools that start processes in their own way use the public attributes as hooks."""

    def __init__(self, id: str, mode: str, program: str, services: Services, ids: Iterator[int]) -> None:
        self.id = id
        self.mode = mode
        """The tool that made it."""
        self.program = program
        self.breakpoints: list[Breakpoint] = []
        self.output = OutputBuffer()
        self.run: Run | None = None
        self.restarter: Callable[[bool, Monitor], Awaitable[None]] | None = None
        """What `restart` calls, with its `rebuild`."""
        self.on_close: list[Callable[[], Awaitable[None]]] = []
        """Awaited after the process has been released, also when the server ends."""
        self.catch_up: Callable[[float, Monitor], Awaitable[bool]] | None = None
        """What `status` calls, with its time in seconds, before it trusts the state. True if there is news to tell."""
        self.on_breakpoints_changed: Callable[[], Awaitable[None]] | None = None
        self.complete_report: Callable[[Any], None] | None = None
        """Adds what its mode knows to each StopReport, a shape that this layer cannot name."""
        self.answer_by = math.inf
        """When the call that began a build must have its reply, on the monotonic clock."""
        self.is_building = False
        """A build has outlasted the call that began it."""
        self.is_closed = False
        self._services = services
        self._ids = ids
        self._is_expecting_process = False
        self._changed = asyncio.Event()
        self._starting = asyncio.Lock()

    @property
    def live_run(self) -> Run | None:
        return self.run if self.run and not self.run.has_ended else None

    @property
    def state(self) -> State:
        if run := self.live_run:
            return "stopped" if run.stop else "running"
        return "running" if (self._is_expecting_process or self._starting.locked()) and not self.is_closed else "exited"

    def expect_process(self, is_expected: bool) -> None:
        """While true, a session with no process is `running` rather than `exited`, so calls keep waiting."""
        self._is_expecting_process = is_expected
        self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def start(self, start: Start, monitor: Monitor | None = None) -> None:
        """Puts a process under a new adapter, in place of any earlier one. Breakpoints are set when this returns."""
        try:
            async with self._starting:
                executable = await asyncio.to_thread(self._adapter_for, start, monitor or Monitor())
                program = await asyncio.to_thread(self._read_program, start)
                await self.release()
                if self.is_closed:
                    raise ToolError(ErrorCode.SESSION_NOT_FOUND, f"Session '{self.id}' was ended while it started.")
                for each in self.breakpoints:
                    each.passes, each.hits, each.awaits_start = 0, 0, False
                run = Run(start, program, self.output, self._ids, self._notify, self._services)
                if self.run:
                    run.guards_all_strings = self.run.guards_all_strings or self.run.adapter.has_died_printing
                if isinstance(start, Launch):
                    command = await asyncio.to_thread(
                        command_for, start, self._services, monitor or Monitor(), is_optimised=not program.just_my_code
                    )
                    await run.launch(command)
                await run.connect(executable, self.breakpoints)
                earlier, self.run = self.run, run
                await _discard_probes(earlier, run)
                await (run.end() if self.is_closed else run.begin())
        finally:
            self._notify()

    def _adapter_for(self, start: Start, monitor: Monitor) -> Path | None:
        """None is fetched for a run that only logs. Blocks."""
        only_logs = all(each.spec.compiled and each.spec.log_message is not None for each in self.breakpoints)
        if isinstance(start, ProbedLaunch) and only_logs and not start.stop_at_entry:
            return find_netcoredbg()
        return require_netcoredbg(monitor)

    def _read_program(self, start: Start) -> Program:
        main = start.assembly or (start.program if isinstance(start, Launch) else None)
        code = ProgramCode(self._services.get(Library), main)
        # With Just My Code, no breakpoint binds in an optimised assembly.
        tested = start.test.functions if isinstance(start, Launch) and start.test else frozenset()
        hook = partial(built_hook, self._services, Monitor())
        program = Program(code, SourceMap(code), not code.has_optimised_main(), hook, test_functions=tested)
        if isinstance(start, ProbedLaunch):
            sources = SourceMap(code, start.probed.project.parent)
            return replace(program, sources=sources, as_written=partial(without_halt, start.probed.statements))
        return program

    async def release(self) -> None:
        """Ends a launched process or detaches from an attached one. The session stays."""
        if self.run:
            await self.run.end()

    async def close(self) -> None:
        self.is_closed = True
        await self.release()
        await _discard_probes(self.run, None)
        while self.on_close:
            await self.on_close.pop()()
        self._notify()

    async def wait(self, timeout_ms: int | None, *, expects_stop: bool = False) -> None:
        """Until the program stops, exits or asks for input. By default for long only if something could stop it."""
        could_stop = expects_stop or bool(self.breakpoints)
        usual = _PATIENT_SECONDS if could_stop else _BRIEF_SECONDS
        if self.run and self.run.program.test_functions:  # Its runner takes some seconds to begin and to end.
            usual = max(min(_TEST_SECONDS, self.answer_by - time.monotonic()), _BRIEF_SECONDS)
        seconds, self.answer_by = usual if timeout_ms is None else timeout_ms / 1000, math.inf
        if run := self.live_run:
            await run.notice_death()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds) as limit:
                while self.state == "running":
                    if (run := self.live_run) and run.has_asked_for_input and run.waits_for_input:
                        # Another thread may be about to stop. A second wait is not cut short, as a server needs.
                        run.has_asked_for_input = False
                        soon = asyncio.get_running_loop().time() + (_BRIEF_SECONDS if could_stop else 0)
                        limit.reschedule(min(soon, limit.when() or soon))
                    await self._changed.wait()

    def require_run(self) -> Run:
        if run := self.live_run:
            return run
        if self.state == "running":
            raise ToolError(ErrorCode.NOT_STOPPED, f"Session '{self.id}' is waiting for its program to start.")
        problem = f" {self.run.problem}" if self.run and self.run.problem else ""
        raise ToolError(ErrorCode.PROGRAM_EXITED, f"The program of session '{self.id}' has exited.{problem}")

    @contextlib.asynccontextmanager
    async def stopped(self) -> AsyncIterator[Stop]:
        """The current stop, which no other call can leave meanwhile."""
        run = self.require_run()
        async with run.lock:
            if run.stop is None:
                raise ToolError(ErrorCode.NOT_STOPPED, f"The program of session '{self.id}' is running.")
            yield run.stop

    async def resume(self, command: Resume, thread_id: int | None, until: Sequence[Place] = ()) -> None:
        """Continuing a program that already runs is no error: the caller goes on to wait."""
        if until and self.state == "running":
            await self.require_run().bindings.set_landings(list(until))
        if command != "continue" or self.state != "running":
            async with self.stopped():
                await self.require_run().resume(command, thread_id, until)

    def send_input(self, text: str | None, *, is_last: bool) -> None:
        """`text` is given a line end if it has none."""
        process = self.require_run().process
        if process is None or not process.takes_input:
            why = "has ended" if process else f"is not ours, since it comes from {self.mode}"
            advice = "Use launch without stdin to give input line by line."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"The input of session '{self.id}' {why}.", suggestion=advice)
        if text is not None:
            process.send(text if text.endswith("\n") else f"{text}\n")
        if is_last:
            process.end_input()

    async def apply_breakpoints(self) -> None:
        """Call after changing `breakpoints`."""
        if self.on_breakpoints_changed:
            await self.on_breakpoints_changed()
        if run := self.live_run:
            await run.apply_breakpoints()

    async def breakpoint_statuses(self) -> list[BreakpointStatus]:
        if self.run is None:
            return [_waiting(each) for each in self.breakpoints]
        await self.run.refresh_breakpoints()
        return [self._status(each, self.run) for each in self.breakpoints]

    def _status(self, breakpoint: Breakpoint, run: Run) -> BreakpointStatus:
        if breakpoint.awaits_start:
            return _waiting(breakpoint)
        if run.probes and (status := run.probes.status(breakpoint)):
            return status
        if breakpoint.spec.compiled and self.mode != "launch":
            why = f"Only launch builds the program with a compiled breakpoint, and this session is from {self.mode}."
        elif breakpoint.spec.compiled:
            why = "It has to be compiled into the program. restart applies it."
        elif not run.has_debugger:
            why = "This run has no debugger. restart applies it."
        else:
            return run.bindings.status(breakpoint)
        return BreakpointStatus(breakpoint, False, [], why)

    def current_output(self) -> OutputBuffer:
        """With all that probes have logged so far."""
        if self.live_run and self.live_run.probes:
            self.live_run.probes.pass_on_logs()
        return self.output


async def _discard_probes(run: Run | None, successor: Run | None) -> None:
    if run and run.probes:
        is_kept = bool(successor and successor.probes and successor.probes.probed is run.probes.probed)
        probes, run.probes = run.probes, None
        await asyncio.to_thread(probes.close, keeps_program=is_kept)


def _waiting(breakpoint: Breakpoint) -> BreakpointStatus:
    return BreakpointStatus(breakpoint, False, [], "It binds when a program next starts.")
