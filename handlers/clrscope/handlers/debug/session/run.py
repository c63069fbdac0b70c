"""One process under one adapter, as it stops and resumes. `Lifetime` starts and ends it."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.adapter.dap import Body, RefusedError
from clrscope.handlers.debug.adapter.dialect import Dialect
from clrscope.handlers.debug.adapter.netcoredbg import RawBreakpoint, Resume
from clrscope.handlers.debug.breakpoints.bindings import Breakpoint
from clrscope.handlers.debug.breakpoints.hits import should_stop
from clrscope.handlers.debug.exceptions.overflow import OVERFLOW, Overflow, OverflowText, read_overflow
from clrscope.handlers.debug.exceptions.report import thrown_type
from clrscope.handlers.debug.program.code import CORE_LIBRARY
from clrscope.handlers.debug.program.first_throws import NULL_REFERENCE
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import Place, Program
from clrscope.handlers.debug.session.lifetime import Lifetime
from clrscope.handlers.debug.session.stepping import (
    Step,
    across_await,
    begin_step,
    following_step,
    has_followed_to_breakpoint,
    is_mid_line,
    landings,
    note_skipped_calls,
    remaining_command,
)
from clrscope.handlers.debug.start.kinds import Start
from clrscope.handlers.debug.stops.departures import Departure
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import VariableReader
from clrscope.handlers.debug.values.objects import ObjectReader

_MUTE_SECONDS = 3
_OVERFLOW_CHECKS = 10
_OVERFLOW_CHECK_SECONDS = 0.2
_ANSWER_SECONDS = 1
_log = logging.getLogger(__name__)


class Run(Lifetime):
    dialect: Dialect
    reader: ObjectReader
    variables: VariableReader

    def __init__(
        self,
        start: Start,
        program: Program,
        output: OutputBuffer,
        ids: Iterator[int],
        on_change: Callable[[], None],
        services: Services,
    ) -> None:
        super().__init__(start, program, output, on_change)
        self.stop: Stop | None = None
        self.lock = asyncio.Lock()
        """Held while a stop is read or left, since any resume makes netcoredbg forget the stop."""
        self.previous_locals: dict[tuple[str, int], dict[str, object]] = {}
        self.previous_stack: list[object] = []
        self.guards_all_strings = False
        """Set before `connect`, once an earlier run's adapter has died while it printed values."""
        self.pauses = 0
        """How many were asked for."""
        self._overflow_text = OverflowText()
        self._has_overflowed = False
        self._ids = ids
        self._services = services
        self._step: Step | None = None
        self._is_detour = False
        """The step is on its way back from a breakpoint that did not stop."""
        self._following: Step | None = None
        """Our own, which was sent in place of the command that the user gave."""
        self._departure: Departure | None = None
        self._is_pause_wanted = False

    async def connect(self, executable: Path | None, breakpoints: list[Breakpoint]) -> None:
        await super().connect(executable, breakpoints)
        self.dialect = Dialect(executable, self.adapter)
        self.reader = ObjectReader(self.adapter, self.program.code, guards_all_strings=self.guards_all_strings)
        self.variables = VariableReader(self.reader, self._services)

    def _on_event(self, event: str, body: Body) -> None:
        super()._on_event(event, body)
        if event == "breakpoint":
            self.bindings.note(RawBreakpoint.of(body["breakpoint"]))
        elif event == "module":
            self._on_module(body["module"])
        elif event == "stopped" and not self._ending:
            self._spawn(self._on_stopped(body))

    def _on_printed(self, data: bytes) -> None:
        super()._on_printed(data)
        if self._overflow_text.add(data):
            self._spawn(self._end_if_overflowed())

    async def _end_if_overflowed(self) -> None:
        """The text alone may be a child process's. It is the program's own if the adapter is stuck on that stack."""
        checks = 0
        while checks < _OVERFLOW_CHECKS:
            printed = self._overflow_text.frame_count
            await asyncio.sleep(_OVERFLOW_CHECK_SECONDS)
            # The runtime tells the debugger only once it has printed every frame, which can take seconds.
            checks = checks + 1 if printed == self._overflow_text.frame_count else 0
            if self._ending:
                return
            if self._overflow_text.has_frames and (self._has_overflowed or not await self._is_answering()):
                self._has_overflowed = True
                await self.end()
                return
        self._overflow_text.forget()

    async def _is_answering(self) -> bool:
        with falling_back(TimeoutError, ToolError):
            return bool(await asyncio.wait_for(self.adapter.threads(), _ANSWER_SECONDS))
        return False

    async def overflow(self) -> Overflow | None:
        """The stack overflow that has ended the program."""
        if self.has_ended and self._overflow_text.has_frames and (self._has_overflowed or self.exit_code):
            return await asyncio.to_thread(read_overflow, self._overflow_text.text, self.program)
        return None

    def _on_ending(self) -> None:
        self.stop = None

    def _on_module(self, module: Body) -> None:
        code, path = self.program.code, Path(module["path"])
        code.loaded[path] = has_symbols = module.get("symbolStatus") == "Symbols loaded."
        code.module_ids[path] = module["id"]
        if path.stem == CORE_LIBRARY:
            self._spawn(self._read_core_library())
        if not has_symbols:
            return
        if self.program.loads.add(path) > 1 or any(each.is_unsettled for each in self.bindings.breakpoints):
            self._spawn(self.refresh_breakpoints())

    async def _read_core_library(self) -> None:
        """The first report needs it, and the program is still starting."""
        await self.reader.type_layout("System.Collections.Generic.List`1")

    async def refresh_breakpoints(self) -> None:
        with falling_back(ToolError):  # The program may end at any moment.
            if not self._ending:
                await self.bindings.refresh()

    async def _on_stopped(self, body: Body) -> None:
        async with self.lock:
            if self.probes:
                self.probes.set_paused(True)
            reason, thread_id = body.get("reason", "pause"), body.get("threadId", 0)
            stop = Stop(self.variables, self.program, self._ids, reason, thread_id, body.get("text", ""))
            if reason == "exception" and thrown_type(stop) == OVERFLOW and self._overflow_text.has_frames:
                self._has_overflowed = True  # No code can run on that stack, so nothing can be read at this stop.
                self._begin_ending()
                return
            try:
                await self.bindings.catch_up()
                if self._departure:
                    await self._departure.carry_to(stop)
                is_in_probe = self.probes is not None and self.probes.is_inside(stop)
                if command := await (self._command_in_probe(stop) if is_in_probe else self._onward_command(stop)):
                    self._is_detour = command == "stepOut" or is_in_probe
                    if reason == "exception":
                        await self._note_passed(thrown_type(stop))
                    await self._send_resume(stop, command, self._step.thread_id if self._step else thread_id)
                    return
                if self._step:
                    await note_skipped_calls(self._step, stop)
                    stop.is_mid_statement |= reason == "step" and len(await stop.frames()) < self._step.depth
                if self.bindings.landings:
                    stop.reason = "step" if stop.reason == "breakpoint" and not stop.breakpoint_ids else stop.reason
                    await self.bindings.set_landings([])
            except Exception as error:  # Whatever went wrong, the program is stopped and the user must hear of it.
                if not isinstance(error, ToolError):
                    _log.exception("Could not judge a stop")
                stop.notes.append(f"The debugger could not tell whether to stop here. {error}")
            if not self._ending:
                self.stop, self._step, self._is_pause_wanted = stop, None, False
                self._on_change()

    async def _note_passed(self, thrown: str) -> None:
        """Each throw that is looked at halts the program, so a flood of one type is only sampled."""
        if self.bindings.foresees and self.program.first_throws.note_passed(thrown):
            self._spawn(self._unmute_later())
        await self.bindings.watch_throws()

    async def _unmute_later(self) -> None:
        await asyncio.sleep(_MUTE_SECONDS)
        self.program.first_throws.unmute()
        with falling_back(ToolError):  # The program may have ended.
            await self.bindings.watch_throws()

    async def _command_in_probe(self, stop: Stop) -> Resume | None:
        """What a probe calls or throws is no part of the program's course, so nothing stops there."""
        assert self.probes
        if stop.reason == "exception" and thrown_type(stop) == NULL_REFERENCE:
            self.program.first_throws.count += 1  # So that a condition which always throws is soon left alone.
        if self._is_pause_wanted:
            stop.reason = "pause"
            return None
        if self._step is None:
            return "continue"
        self._step = await across_await(self._step, stop)
        if self._step.thread_id == stop.thread_id:
            return await self.probes.way_out(stop)
        return await remaining_command(self._step, stop)

    async def _onward_command(self, stop: Stop) -> Resume | None:
        """None if the program should stay stopped."""
        if self.probes and await self.probes.claims(stop):
            return None
        if stop.reason == "pause":
            await stop.prefer_user_thread()
        if stop.reason == "step" and self._following:
            if await has_followed_to_breakpoint(self._following, stop, self.bindings):
                stop.reason = "breakpoint"
                if await should_stop(stop, self.bindings, self._output):
                    return None
        elif stop.reason == "step" and self._step and (self._is_detour or await is_mid_line(self._step, stop)):
            if not self._is_detour:
                return None
        elif await should_stop(stop, self.bindings, self._output):
            return None
        if self._is_pause_wanted:
            stop.reason = "pause"
            return None
        return await remaining_command(self._step, stop) if self._step else "continue"

    async def resume(self, command: Resume, thread_id: int | None, until: Sequence[Place] = ()) -> None:
        """Call with `lock` held, at a stop."""
        stop = self.stop
        assert stop
        thread_id = await self.checked_thread(thread_id) if thread_id else stop.thread_id
        step = None if command == "continue" else await begin_step(stop, command, thread_id)
        if step and len(await stop.frames(thread_id)) > step.depth:
            await self.bindings.set_landings(await landings(step, stop))
            command, step = "continue", None
        elif until:
            await self.bindings.set_landings(list(until))
        self.program.first_throws.unmute()
        # Any stop makes netcoredbg forget a step.
        await self.bindings.watch_throws(step is None)
        # The first stop after a probe's halt may be the probed statement itself.
        self.stop, self._step, self._is_detour = None, step, bool(step and self.probes and self.probes.is_inside(stop))
        try:
            await self._send_resume(stop, command, thread_id)
        except RefusedError:
            self.stop, self._step = stop, None
            raise

    async def _send_resume(self, stop: Stop, command: Resume, thread_id: int) -> None:
        self._following = await following_step(stop, command, thread_id, self.bindings)
        self._departure = await Departure.of(stop, thread_id) if command in ("next", "stepIn") else None
        if self.probes:
            self.probes.set_paused(False)
        await self.adapter.resume(self._following.command if self._following else command, thread_id)
        if self._departure:
            self._spawn(self._departure.read_ahead(self.variables))

    async def pause(self, thread_id: int | None) -> None:
        self.pauses += 1
        if self.stop:
            return
        thread_id = await self.checked_thread(thread_id)
        # A pause that meets a breakpoint which we are passing over gives no event of its own.
        self._is_pause_wanted = True
        async with self.lock:
            if self.stop is None and not self._ending:
                await self.adapter.pause(thread_id)
            else:
                self._is_pause_wanted = False

    async def threads(self) -> dict[int, str]:
        """netcoredbg names the main thread only of a program that it started. On Linux it has the process's id."""
        named = (await self.adapter.threads()).items()
        return {each: "Main Thread" if (each, name) == (self.process_id, "<No name>") else name for each, name in named}

    async def checked_thread(self, thread_id: int | None) -> int:
        """By default the first, since netcoredbg needs a real one even where any would do."""
        threads = list(await self.threads())
        if thread_id in threads or (not thread_id and threads):
            return thread_id or threads[0]
        message = f"The program has no thread {thread_id}." if thread_id else "The program has no managed thread yet."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"threadIds": threads[:50]})
