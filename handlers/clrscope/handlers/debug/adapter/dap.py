"""A Debug Adapter Protocol client: one adapter process, its framing, and a time limit on every request."""

import asyncio
import contextlib
import itertools
import json
import logging
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.adapter.hresults import explained
from clrscope.handlers.toolchain.children import Child, log_exit

Body = dict[str, Any]

REQUEST_SECONDS = 20.0
"""netcoredbg gives up on a request after 15 s, and its own answer says more than ours would."""
_PRINTING = ("variables", "evaluate")
_HALF_PAIR = (
    " netcoredbg dies if it prints a string that holds half of a surrogate pair, which may be the cause."
    " After restart, every string is checked for that first."
)
_LAST_WORDS_SECONDS = 0.5
_MAX_MESSAGE_BYTES = 256 * 2**20
_LENGTH = re.compile(rb"Content-Length: *([0-9]{1,12})", re.IGNORECASE)
_log = logging.getLogger(__name__)


class RefusedError(ToolError):
    """The adapter is alive, and answered that it could not do this."""

    def __init__(self, command: str, said: str) -> None:
        self.reason = explained(said)
        super().__init__(ErrorCode.DEBUGGER_FAILED, f"The debugger refused '{command}': {self.reason}")


class _Pipes(asyncio.subprocess.SubprocessStreamProtocol):
    """Tells of the adapter's exit. Its output need not end then, if it is a script whose child holds the pipe."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(2**16, loop)
        self.exited: asyncio.Future[None] = loop.create_future()

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set_result(None)


class Connection:
    def __init__(self, process: asyncio.subprocess.Process, on_event: Callable[[str, Body], None]) -> None:
        self.pid = process.pid
        self._process = process
        self._on_event = on_event
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Body | None]] = {}
        self.has_died_printing = False
        self.reading = asyncio.create_task(self._read())
        """Done once the adapter has gone."""

    @classmethod
    async def start(
        cls, command: Sequence[str | Path], env: Mapping[str, str], on_event: Callable[[str, Body], None]
    ) -> Self:
        loop = asyncio.get_running_loop()
        child = Child(command, env=env, stdin=asyncio.subprocess.PIPE, ends_by_itself=True)
        try:
            transport, pipes = await child.start_on_loop(lambda: _Pipes(loop))
        except OSError as error:
            message = f"{command[0]} cannot be started: {error.strerror or error}."
            raise ToolError(ErrorCode.DEBUGGER_FAILED, message, suggestion="Check CLRSCOPE_NETCOREDBG.") from error
        adapter = cls(asyncio.subprocess.Process(transport, pipes, loop), on_event)
        pipes.exited.add_done_callback(lambda _: loop.call_later(_LAST_WORDS_SECONDS, transport.close))
        pipes.exited.add_done_callback(lambda _: log_exit(adapter.pid, transport.get_returncode()))
        return adapter

    @property
    def cause(self) -> str:
        """What may have ended the adapter, as sentences to add to a message."""
        return _HALF_PAIR if self.has_died_printing else ""

    async def request(self, command: str, seconds: float = REQUEST_SECONDS, /, **arguments: Any) -> Body:
        number = next(self._numbers)
        response = None
        if not self.reading.done():
            self._waiting[number] = asyncio.get_running_loop().create_future()
            self._send({"seq": number, "type": "request", "command": command, "arguments": arguments})
            try:
                async with asyncio.timeout(seconds):
                    response = await self._waiting[number]
                self.has_died_printing |= response is None and command in _PRINTING
            except TimeoutError:
                message = f"The debugger did not answer '{command}' within {seconds:g} s."
                raise ToolError(ErrorCode.DEBUGGER_FAILED, message) from None
            finally:
                del self._waiting[number]
        if response is None:
            raise ToolError(
                ErrorCode.DEBUGGER_FAILED, f"The debugger ended before it answered '{command}'.{self.cause}"
            )
        if not response.get("success"):
            raise RefusedError(command, str(response.get("message", "")))
        return _body(response)

    async def close(self, seconds: float) -> None:
        """netcoredbg ends when its input does. Killing it is the last resort, since that freezes a debuggee."""
        assert self._process.stdin
        self._process.stdin.close()
        await asyncio.wait([self.reading], timeout=seconds)
        with contextlib.suppress(ProcessLookupError):
            if not self.reading.done():
                self._process.kill()
        self.reading.cancel()

    def _send(self, message: Body) -> None:
        assert self._process.stdin
        content = json.dumps(message, ensure_ascii=False).encode("utf-8", "replace")
        log.dap.debug("%d <- %r", self.pid, message)
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))

    async def _read(self) -> None:
        assert self._process.stdout
        try:
            while message := await read_message(self._process.stdout):
                log.dap.debug("%d -> %r", self.pid, message)
                self._dispatch(message)
        finally:
            for future in self._waiting.values():
                if not future.done():
                    future.set_result(None)

    def _dispatch(self, message: Body) -> None:
        try:
            if message.get("type") == "event":
                self._on_event(message["event"], _body(message))
            elif (future := self._waiting.get(int(message["request_seq"]))) and not future.done():
                future.set_result(message)
        except (LookupError, TypeError, ValueError):
            _log.warning("The debugger sent a message that was not understood: %.200s", message)


async def read_message(stream: asyncio.StreamReader) -> Body | None:
    """None at the end of the stream, or once its framing is lost. Skips a frame that holds no JSON object."""
    while True:
        try:
            length = _LENGTH.search(await stream.readuntil(b"\r\n\r\n"))
            if length is None or int(length[1]) > _MAX_MESSAGE_BYTES:
                return None
            content = await stream.readexactly(int(length[1]))
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError, OSError):
            return None
        with contextlib.suppress(ValueError, RecursionError):
            # What the program prints is copied into the JSON as it is, valid UTF-8 or not.
            message = json.loads(content.decode("utf-8", "surrogateescape"), strict=False)
            if isinstance(message, dict) and message:
                return message


def _body(message: Body) -> Body:
    body = message.get("body")
    return body if isinstance(body, dict) else {}
