"""One process under one adapter, from its start to its end. Its state follows the adapter's events."""

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any

import psutil

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import Body, RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter, RawBreakpoint, Resume
from clrscope.handlers.debug.breakpoints.bindings import Bindings, Breakpoint
from clrscope.handlers.debug.breakpoints.hits import should_stop
from clrscope.handlers.debug.program.code import CORE_LIBRARY
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.session.stepping import Step, begin_step, is_mid_line, landings, remaining_command
from clrscope.handlers.debug.start.kinds import Attach, Launch, Start
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.objects import ObjectReader
from clrscope.handlers.toolchain.children import end_group, end_tree
from clrscope.handlers.toolchain.dotnet import find_dotnet

_LOAD_SECONDS = 10
_DETACH_SECONDS = 5
_TERMINATE_SECONDS = 1
_RELAY_BYTES = 4095
"""netcoredbg relays output in chunks of at most this size, and stops for good when the program exits."""
_OUTPUT_LOST = "netcoredbg lost the end of the output, which came in a burst just before the exit. Stop before it."
_log = logging.getLogger(__name__)


class Run:
    adapter: Adapter
    bindings: Bindings
    reader: ObjectReader

    def __init__(
        self, start: Start, program: Program, output: OutputBuffer, ids: Iterator[int], on_change: Callable[[], None]
    ) -> None:
        self.start = start
        self.program = program
        self.process_id = start.process_id if isinstance(start, Attach) else None
        self.stop: Stop | None = None
        self.has_ended = False
        self.exit_code: int | None = None
        self.problem: str | None = None
        """What went wrong in the debugger as the run ended."""
        self.lock = asyncio.Lock()
        """Held while a stop is read or left, since any resume makes netcoredbg forget the stop."""
        self.previous_locals: dict[tuple[str, int], dict[str, object]] = {}
        self._output = output
        self._ids = ids
        self._on_change = on_change
        self._step: Step | None = None
        self._is_detour = False
        """The step is on its way back from a breakpoint that did not stop."""
        self._is_pause_wanted = False
        self._is_relay_behind = False
        self._main_loaded = asyncio.Event()
        self._launched: list[psutil.Process] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._ending: asyncio.Task[None] | None = None

    async def connect(self, executable: Path, breakpoints: list[Breakpoint]) -> None:
        self.adapter = await Adapter.start([executable, "--interpreter=vscode"], _environment(), self._on_event)
        self.bindings = Bindings(self.adapter, self.program, breakpoints)
        self.reader = ObjectReader(self.adapter, self.program.code)
        self.adapter.reading.add_done_callback(self._on_adapter_gone)

    async def begin(self) -> None:
        """Breakpoints are in place before the program runs a line. On failure nothing is left behind."""
        try:
            await self.adapter.initialize()
            await self._describe_start()
            await self.bindings.synchronise()
            await self.adapter.configuration_done()
            if isinstance(self.start, Launch):
                self._launched = await asyncio.to_thread(self._children)
            else:
                await self._wait_for_modules()
        except BaseException as error:
            await self.end()
            if isinstance(error, RefusedError):
                raise self._start_failure(error) from None
            raise

    async def _describe_start(self) -> None:
        start, just_my_code = self.start, self.program.just_my_code
        if isinstance(start, Launch):
            options = {"stop_at_entry": start.stop_at_entry, "just_my_code": just_my_code}
            await self.adapter.launch(start.program, start.args, start.cwd, start.env, **options)
        else:
            await self.adapter.attach(start.process_id, just_my_code=just_my_code)

    async def _wait_for_modules(self) -> None:
        loading = asyncio.create_task(self._main_loaded.wait())
        await asyncio.wait([loading, self.adapter.reading], timeout=_LOAD_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        loading.cancel()
        # The adapter announces a module before it binds its breakpoints. This request has to wait for that.
        await self.adapter.threads()

    def _start_failure(self, error: RefusedError) -> ToolError:
        if isinstance(self.start, Attach):
            message = f"The debugger could not attach to process {self.start.process_id}: {error.reason}"
            advice = "Check that it runs as this user, with no other debugger and without DOTNET_EnableDiagnostics=0."
            return ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion=advice)
        printed = "\n".join(self._output.unreported(2_000).lines)
        message = f"{self.start.program.name} did not start: {printed or error.reason}"
        return ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion="Check that it runs without the debugger.")

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _on_event(self, event: str, body: Body) -> None:
        if event == "output":
            self._output.write(body["output"], body.get("category", "stdout"))
            self._is_relay_behind = len(body["output"].encode("utf-8", "replace")) >= _RELAY_BYTES
        elif event == "breakpoint":
            self.bindings.note(RawBreakpoint.of(body["breakpoint"]))
        elif event == "module":
            self._on_module(body["module"])
        elif event == "process":
            self.process_id = body.get("systemProcessId", self.process_id)
        elif self._ending:
            return
        elif event == "stopped":
            self._spawn(self._on_stopped(body))
        elif event == "exited" and isinstance(self.start, Launch):  # After an attach it is always 0.
            self.exit_code = body["exitCode"]
        elif event == "terminated":
            self._begin_ending()

    def _on_module(self, module: Body) -> None:
        code, path = self.program.code, Path(module["path"])
        code.loaded[path] = has_symbols = module.get("symbolStatus") == "Symbols loaded."
        code.module_ids[path] = module["id"]
        if code.main is None or code.main.name == path.name:
            self._main_loaded.set()
        if path.stem == CORE_LIBRARY:
            self._spawn(self._read_core_library())
        if has_symbols and any(each.is_unsettled for each in self.bindings.breakpoints):
            self._spawn(self.refresh_breakpoints())

    async def _read_core_library(self) -> None:
        """The first report needs it, and the program is still starting."""
        await self.reader.type_layout("System.Collections.Generic.List`1")

    async def refresh_breakpoints(self) -> None:
        with falling_back(ToolError):  # The program may end at any moment.
            if not self._ending:
                await self.bindings.refresh()

    def _on_adapter_gone(self, _: object) -> None:
        if not self._ending:
            is_launched = isinstance(self.start, Launch)
            fate = "The program was ended with it." if is_launched else "The program may be frozen; restart it if so."
            self.problem = f"The debugger ended unexpectedly. {fate}"
            self._begin_ending()

    async def _on_stopped(self, body: Body) -> None:
        async with self.lock:
            reason, thread_id = body.get("reason", "pause"), body.get("threadId", 0)
            stop = Stop(self.reader, self.program, self._ids, reason, thread_id, body.get("text", ""))
            try:
                if command := await self._onward_command(stop):
                    self._is_detour = command == "stepOut"
                    await self.adapter.resume(command, self._step.thread_id if self._step else thread_id)
                    return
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

    async def _onward_command(self, stop: Stop) -> Resume | None:
        """None if the program should stay stopped."""
        if stop.reason == "pause":
            await stop.prefer_user_thread()
        if stop.reason == "step" and self._step and (self._is_detour or await is_mid_line(self._step, stop)):
            if not self._is_detour:
                return None
        elif await should_stop(stop, self.bindings, self._output):
            return None
        if self._is_pause_wanted:
            stop.reason = "pause"
            return None
        return await remaining_command(self._step, stop) if self._step else "continue"

    async def resume(self, command: Resume, thread_id: int | None) -> None:
        """Call with `lock` held, at a stop."""
        stop = self.stop
        assert stop
        thread_id = await self.checked_thread(thread_id) if thread_id else stop.thread_id
        step = None if command == "continue" else await begin_step(stop, command, thread_id)
        if step and len(await stop.frames(thread_id)) > step.depth:
            await self.bindings.set_landings(await landings(step, stop))
            command, step = "continue", None
        # Any stop makes netcoredbg forget a step.
        await self.bindings.watch_nulls(step is None and self.program.first_throws.is_watching)
        self.stop, self._step, self._is_detour = None, step, False
        try:
            await self.adapter.resume(command, thread_id)
        except RefusedError:
            self.stop, self._step = stop, None
            raise

    async def pause(self, thread_id: int | None) -> None:
        thread_id = await self.checked_thread(thread_id)
        # A pause that meets a breakpoint which we are passing over gives no event of its own.
        self._is_pause_wanted = True
        async with self.lock:
            if self.stop is None and not self._ending:
                await self.adapter.pause(thread_id)
            else:
                self._is_pause_wanted = False

    async def threads(self) -> dict[int, str]:
        return await self.adapter.threads()

    async def checked_thread(self, thread_id: int | None) -> int:
        """By default the first, since netcoredbg needs a real one even where any would do."""
        threads = list(await self.threads())
        if thread_id in threads or (not thread_id and threads):
            return thread_id or threads[0]
        message = f"The program has no thread {thread_id}." if thread_id else "The program has no managed thread yet."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"threadIds": threads[:50]})

    async def end(self) -> None:
        """Ends a launched program with its children, or detaches. Finishes even if the caller is cancelled."""
        await asyncio.shield(self._begin_ending())

    def _begin_ending(self) -> asyncio.Task[None]:
        if self._ending is None:
            self.stop = None
            self._ending = asyncio.create_task(self._end())
        return self._ending

    async def _end(self) -> None:
        is_launched = isinstance(self.start, Launch)
        seconds = _TERMINATE_SECONDS if is_launched else _DETACH_SECONDS
        try:
            family = await asyncio.to_thread(self._children) if is_launched else []
            is_ours = isinstance(self.start, Launch) or self.start.is_ours
            with falling_back(ToolError):
                await self.adapter.disconnect(seconds, terminate=is_ours)
            if is_launched:
                self._kill([*family, *self._launched])
            await self.adapter.close(seconds)
        finally:
            if self._is_relay_behind and self.exit_code is not None:
                self.problem = _OUTPUT_LOST
            self.has_ended = True
            self._on_change()

    def _children(self) -> list[psutil.Process]:
        try:
            return [] if self.adapter.reading.done() else psutil.Process(self.adapter.pid).children(recursive=True)
        except psutil.Error:
            return []

    def _kill(self, family: list[psutil.Process]) -> None:
        for process in family:
            if process.is_running():  # False if the id has been reused.
                end_tree(process.pid)
        end_group(self.adapter.pid)


def _environment() -> dict[str, str]:
    """netcoredbg looks for `dotnet` on its PATH, and an apphost for the runtime in DOTNET_ROOT."""
    env = dict(os.environ)
    if dotnet := find_dotnet():
        env["PATH"] = os.pathsep.join([str(dotnet.parent), env.get("PATH", "")])
        env["DOTNET_ROOT"] = str(dotnet.parent)
    return env
