"""The `dotnet watch` process, with its output as events."""

import asyncio
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.start.building import build_errors
from clrscope.handlers.debug.start.holding import Command
from clrscope.handlers.debug.start.process import OwnedProcess

_MAX_LINE_BYTES = 2**16
_LAST_OUTPUT_SECONDS = 0.2
_WATCHER_SAYS = re.compile(rb"dotnet watch : (?:(Exited)|Waiting for a file to change)")


class Event(NamedTuple):
    kind: Literal["building", "error", "started", "exited", "idle", "ended"]
    text: str = ""
    """The compiler's error, or the id of the process that started."""


async def start_watching(command: Command, output: OutputBuffer, on_event: Callable[[Event], None]) -> OwnedProcess:
    line = b""

    def on_printed(data: bytes) -> None:
        nonlocal line
        output.write(data)
        for piece in data.splitlines(keepends=True):
            line = (line + piece)[-_MAX_LINE_BYTES:]
            if piece.endswith(b"\n"):
                if event := _event_in(line):
                    on_event(event)
                line = b""

    def on_told(what: str, number: int) -> None:
        on_event(Event("started", str(number)) if what == "started" else Event("building"))

    process, loop = await OwnedProcess.start(command, on_printed, on_told), asyncio.get_running_loop()
    process.end_input()
    process.exited.add_done_callback(lambda _: loop.call_later(_LAST_OUTPUT_SECONDS, on_event, Event("ended")))
    return process


def _event_in(line: bytes) -> Event | None:
    if match := _WATCHER_SAYS.search(line):
        return Event("exited" if match[1] else "idle")
    errors = build_errors(line.decode("utf-8", "replace"))
    return Event("error", errors[0]) if errors else None
