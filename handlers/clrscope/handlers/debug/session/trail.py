"""Several steps in one call, with a line of text for each."""

import asyncio
import time
from dataclasses import dataclass, field

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.adapter.netcoredbg import Resume
from clrscope.handlers.debug.program.sources import segments
from clrscope.handlers.debug.session.report import LocalsKey, changed_names, read_locals, source_lines
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.debug.stops.stop import Stop

_MAX_SOURCE_CHARS = 100
_MAX_VALUE_CHARS = 100
_MAX_CHANGES = 6
_MAX_TRAIL_CHARS = 10_000


@dataclass
class Trail:
    lines: list[str] = field(default_factory=list)
    """Each line that ran, with what it changed."""
    note: str | None = None
    _seen: dict[LocalsKey, dict[str, object]] = field(default_factory=dict)
    _function: str | None = None
    _next_line: str = ""

    async def arrive(self, stop: Stop) -> None:
        """Ends the entry of the line that has run, and starts that of the line which is next."""
        frame = await stop.user_frame()
        if frame is None:
            self.leave()
            return
        found = await read_locals(stop, frame)
        while found.key in self._seen and next(reversed(self._seen)) != found.key:
            self._seen.popitem()  # A callee has returned, and its next call has variables of its own.
        changed = changed_names(self._seen.get(found.key), found.state)
        self._seen[found.key] = found.state
        changes = [f"{each.name} = {_cut(each.text, _MAX_VALUE_CHARS)}" for each in found.shown if each.name in changed]
        more = [f"{len(changes) - _MAX_CHANGES} more"] if len(changes) > _MAX_CHANGES else []
        skipped = [f"no symbols for {', '.join(stop.skipped_calls)}"] if stop.skipped_calls else []
        self.leave("; ".join([*changes[:_MAX_CHANGES], *more, *skipped]))
        text = "".join((await asyncio.to_thread(source_lines, stop, frame))[frame.line - 1 : frame.line]).strip()
        where = "" if frame.function == self._function else f"{frame.function} {segments(frame.document or '?')[-1]}:"
        self._function, self._next_line = (
            frame.function,
            f"{where}{frame.line}: {_cut(text, _MAX_SOURCE_CHARS)}".rstrip(),
        )

    def leave(self, effect: str = "") -> None:
        if self._next_line:
            self.lines.append(f"{self._next_line}  => {effect}" if effect else self._next_line)
        self._next_line = ""

    @property
    def is_full(self) -> bool:
        return sum(map(len, self.lines)) > _MAX_TRAIL_CHARS


async def take_steps(
    session: DebugSession, command: Resume, thread_id: int | None, count: int, timeout_ms: int | None
) -> Trail:
    """Ends early at anything but a plain step. `timeout_ms` is for them all; by default each has its own wait."""
    trail, run = Trail(), session.require_run()
    pauses, deadline = run.pauses, time.monotonic() + (timeout_ms or 0) / 1000
    for taken in range(count + 1):
        if taken and session.state != "stopped":
            trail.leave("still running" if session.state == "running" else "")
            why = "the program is still running" if session.state == "running" else "the program has exited"
            break
        async with session.stopped() as stop:
            if taken or thread_id in (None, stop.thread_id):
                await trail.arrive(stop)
            if taken == count:
                return trail
            if taken and (why := _reason_to_end(stop, trail, is_paused=run.pauses != pauses)):
                break
            left = None if timeout_ms is None else max(round((deadline - time.monotonic()) * 1000), 0)
            if taken and left == 0:
                why = "timeoutMs has passed"
                break
            try:
                await session.require_run().resume(command, None if taken else thread_id)
            except ToolError as error:
                if not taken:
                    raise
                why = error.message.rstrip(".")
                break
        await session.wait(left, expects_stop=True)
    trail.note = f"Ended after {taken} of {count} steps: {why}."
    return trail


def _reason_to_end(stop: Stop, trail: Trail, *, is_paused: bool) -> str:
    if is_paused or stop.reason == "pause":
        return "the program was paused"
    if stop.reason != "step" or stop.breakpoint_ids:
        return "an exception was thrown" if stop.reason == "exception" else "a breakpoint was reached"
    return "the trail is as long as one reply allows" if trail.is_full else ""


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
