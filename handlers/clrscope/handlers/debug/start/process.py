"""A program that we started: its input, its output and its exit. It needs no debugger."""

import asyncio
import contextlib
import subprocess
from collections.abc import Callable
from typing import Self, cast

from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.start.holding import Command
from clrscope.handlers.toolchain.children import Child, end_tree, log_exit

_POLL_SECONDS = 0.003
_EXIT_SECONDS = 5
_LAST_OUTPUT_SECONDS = 0.5
_SIGNAL_BASE = 128


class OwnedProcess(asyncio.SubprocessProtocol):
    """A protocol instead of streams, because its exit must be seen while a child of its own still holds the pipe."""

    _transport: asyncio.SubprocessTransport

    def __init__(
        self, command: Command, on_printed: Callable[[bytes], None], on_told: Callable[[str, int], None]
    ) -> None:
        self.hold = command.hold
        self.exited: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        """The exit code. Death by a signal is written as a shell does."""
        self._announcement = command.hold.announcement
        self._on_printed = on_printed
        self._on_told = on_told
        self._output_ended = asyncio.Event()
        self._sent_bytes = 0
        self._read_bytes: int | None = None

    @classmethod
    async def start(
        cls,
        command: Command,
        on_printed: Callable[[bytes], None],
        on_told: Callable[[str, int], None] = lambda what, number: None,
    ) -> Self:
        """`on_printed` gets both streams, in the order written. `on_told` gets what the hook announces."""
        process = cls(command, on_printed, on_told)
        child = Child(command.arguments, command.cwd, command.env, stdin=subprocess.PIPE, stderr=subprocess.STDOUT)
        try:
            await child.start_on_loop(lambda: process)
        except (OSError, UnicodeError) as error:
            message = f"{command.arguments[0]} could not be started: {error}"
            raise ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion="Check that it runs in a shell.") from error
        return process

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    async def until_held(self) -> int | None:
        """The id of the process that waits for the debugger, which may be a child. None if it exits first."""
        while not (held := self.hold.held_process()) and not self.exited.done():
            await asyncio.sleep(_POLL_SECONDS)
        return held

    @property
    def _input(self) -> asyncio.WriteTransport:
        return cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))

    @property
    def takes_input(self) -> bool:
        return not self._input.is_closing()

    @property
    def waits_for_input(self) -> bool:
        return self.takes_input and self._read_bytes == self._sent_bytes

    def send(self, text: str) -> None:
        data = text.encode("utf-8", "replace")
        self._sent_bytes += len(data)
        self._input.write(data)

    def end_input(self) -> None:
        """After what was sent."""
        self._input.close()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        # The hook writes each of its lines at once, so they never come in part.
        position = 0
        for match in self._announcement.finditer(data):
            self._print(data[position : match.start()])
            position, what, number = match.end(), match[1].decode(), int(match[2] or 0)
            if what == "reading":
                self._read_bytes = number
            self._on_told(what, number)
        self._print(data[position:])

    def _print(self, data: bytes) -> None:
        if data:
            log.children.debug("%d printed %r", self.pid, data)
            self._on_printed(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._output_ended.set()

    def process_exited(self) -> None:
        code = self._transport.get_returncode() or 0
        code = _SIGNAL_BASE - code if code < 0 else code
        log_exit(self.pid, code)
        self.exited.set_result(code)

    async def end(self) -> None:
        """Ends it with its descendants, if it still runs. All of its output has been handed on when this returns."""
        if not self.exited.done():
            await asyncio.to_thread(end_tree, self.pid)
        await asyncio.wait([self.exited], timeout=_EXIT_SECONDS)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._output_ended.wait(), _LAST_OUTPUT_SECONDS)
        self._transport.close()
