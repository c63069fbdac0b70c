"""How a run starts and ends: its process, its adapter, and its exit."""

import asyncio
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

import psutil

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import Body, RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.breakpoints.bindings import Bindings, Breakpoint
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import Program
from clrscope.handlers.debug.start.kinds import Attach, Launch, Start
from clrscope.handlers.toolchain.children import end_group, end_tree
from clrscope.handlers.toolchain.dotnet import find_dotnet

_LOAD_SECONDS = 10
_DETACH_SECONDS = 5
_TERMINATE_SECONDS = 1
_RELAY_BYTES = 4095
"""netcoredbg relays output in chunks of at most this size, and stops for good when the program exits."""
_OUTPUT_LOST = "netcoredbg lost the end of the output, which came in a burst just before the exit. Stop before it."


class Lifetime:
    adapter: Adapter
    bindings: Bindings

    def __init__(self, start: Start, program: Program, output: OutputBuffer, on_change: Callable[[], None]) -> None:
        self.start = start
        self.program = program
        self.process_id = start.process_id if isinstance(start, Attach) else None
        self.has_ended = False
        self.exit_code: int | None = None
        self.problem: str | None = None
        """What went wrong in the debugger as the run ended."""
        self._output = output
        self._on_change = on_change
        self._is_relay_behind = False
        self._main_loaded = asyncio.Event()
        self._launched: list[psutil.Process] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._ending: asyncio.Task[None] | None = None

    async def connect(self, executable: Path, breakpoints: list[Breakpoint]) -> None:
        self.adapter = await Adapter.start([executable, "--interpreter=vscode"], _environment(), self._on_event)
        self.bindings = Bindings(self.adapter, self.program, breakpoints)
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
        elif event == "module":
            if (main := self.program.code.main) is None or main.name == Path(body["module"]["path"]).name:
                self._main_loaded.set()
        elif event == "process":
            self.process_id = body.get("systemProcessId", self.process_id)
        elif self._ending:
            return
        elif event == "exited" and isinstance(self.start, Launch):  # After an attach it is always 0.
            self.exit_code = body["exitCode"]
        elif event == "terminated":
            self._begin_ending()

    def _on_ending(self) -> None:
        """The run has begun to end."""

    def _on_adapter_gone(self, _: object) -> None:
        if not self._ending:
            is_launched = isinstance(self.start, Launch)
            fate = "The program was ended with it." if is_launched else "The program may be frozen; restart it if so."
            self.problem = f"The debugger ended unexpectedly. {fate}"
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
