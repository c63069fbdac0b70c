"""The `dotnet watch` process: its output as events, and its end."""

import asyncio
import contextlib
import re
import subprocess
from collections.abc import Callable
from typing import Literal, NamedTuple, Self

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.start.building import build_errors
from clrscope.handlers.debug.watch.command import WatchCommand
from clrscope.handlers.toolchain.children import Child, end_group, end_tree, log_exit

_MAX_LINE_BYTES = 2**16
_EXIT_SECONDS = 5
_LAST_OUTPUT_SECONDS = 0.2
_WATCHER_SAYS = re.compile(rb"dotnet watch : (?:(Exited)|Waiting for a file to change)")


class Event(NamedTuple):
    kind: Literal["building", "error", "started", "exited", "idle", "ended"]
    text: str = ""
    """The compiler's error, or the id of the process that started."""


class WatchProcess(asyncio.SubprocessProtocol):
    """A protocol instead of a stream, because the watcher's end must be seen while the app still holds the pipe."""

    _transport: asyncio.SubprocessTransport

    def __init__(self, command: WatchCommand, output: OutputBuffer, on_event: Callable[[Event], None]) -> None:
        self._hook_says = re.compile(re.escape(command.folder.name.encode()) + rb": (?:building|started ([0-9]+))\r?\n")
        self._output = output
        self._on_event = on_event
        self._line = b""
        self._exited = asyncio.Event()

    @classmethod
    async def start(cls, command: WatchCommand, output: OutputBuffer, on_event: Callable[[Event], None]) -> Self:
        process = cls(command, output, on_event)
        child = Child(
            command.arguments, command.project.parent, command.env, stderr=subprocess.STDOUT, has_own_group=True
        )
        try:
            process._transport, _ = await child.start_on_loop(lambda: process)
        except OSError as error:
            raise ToolError(ErrorCode.DEBUGGER_FAILED, f"dotnet watch could not be started: {error}") from error
        return process

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        # The hook writes each of its lines at once, so they are never shown in part.
        for piece in data.splitlines(keepends=True):
            self._output.write(self._hook_says.sub(b"", piece))
            self._line = (self._line + piece)[-_MAX_LINE_BYTES:]
            if piece.endswith(b"\n"):
                line, self._line = self._line, b""
                if event := self._event_in(line):
                    self._on_event(event)

    def _event_in(self, line: bytes) -> Event | None:
        if match := self._hook_says.search(line):
            return Event("started", match[1].decode()) if match[1] else Event("building")
        if match := _WATCHER_SAYS.search(line):
            return Event("exited" if match[1] else "idle")
        errors = build_errors(line.decode("utf-8", "replace"))
        return Event("error", errors[0]) if errors else None

    def process_exited(self) -> None:
        self._exited.set()
        asyncio.get_running_loop().call_later(_LAST_OUTPUT_SECONDS, self._on_event, Event("ended"))

    async def end(self) -> None:
        """With the builds and apps below it. SIGTERM would leave the app running."""
        if not self._exited.is_set():
            await asyncio.to_thread(end_tree, self.pid)
        end_group(self.pid)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), _EXIT_SECONDS)
        log_exit(self.pid, self._transport.get_returncode())
        self._transport.close()
