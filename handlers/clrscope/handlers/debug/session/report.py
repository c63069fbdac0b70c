"""Gathers what a stop report says about a stop."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.exceptions.report import ExceptionReport, exception_report
from clrscope.handlers.debug.session.run import Run
from clrscope.handlers.debug.stops.awaiters import logical_stack
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.presenter import Presenter, Shown

MAX_LOCALS = 40
_CONTEXT_LINES = 2
_MAX_SOURCE_LINE_CHARS = 200
_FRAMES_GONE = (
    "The frames that it passed through are gone, so their variables cannot be read. "
    "To stop where it is thrown, set an exception breakpoint on its type and restart."
)

LocalsKey = tuple[str, int]


class Locals(NamedTuple):
    key: LocalsKey
    """The same at each stop in one call of a method."""
    shown: list[Shown]
    state: dict[str, object]
    total: int


@dataclass
class StopDetails:
    frames: list[Frame] = field(default_factory=list)
    frame: Frame | None = None
    """The top user frame."""
    source: list[str] = field(default_factory=list)
    locals: list[Shown] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: set[str] = field(default_factory=set)
    """The locals that the last report of this frame showed just so."""
    is_stack_unchanged: bool = False
    exception: ExceptionReport | None = None
    notes: list[str] = field(default_factory=list)


async def stop_details(run: Run, stop: Stop) -> StopDetails:
    """Call with the run's lock held. A part that cannot be read becomes a note."""
    if isinstance(known := stop.memo.get("details"), StopDetails):
        return known
    details = StopDetails(notes=list(stop.notes))
    try:
        await _add_stack(details, run, stop)
        details.frame = await stop.user_frame()
        if stop.reason == "exception":
            details.exception = await exception_report(stop)
            details.notes += filter(None, [details.exception.note])
        if details.frame and details.frame.module_id:
            await run.dialect.try_known_values(details.frame.adapter_id)
        if details.frame:
            source = asyncio.create_task(asyncio.to_thread(_source_around, stop, details.frame))
            try:
                await _add_locals(details, run, stop, details.frame)
            finally:
                details.source, warning = await source
                details.notes += filter(None, [warning])
            details.notes += [] if details.frame.module_id else [_FRAMES_GONE]
        else:
            details.notes.append("No user code is on this thread's stack, so there are no locals to show.")
    except ToolError as error:
        details.notes.append(f"This report is incomplete. {error.message}")
    stop.memo["details"] = details
    return details


def source_lines(stop: Stop, frame: Frame) -> list[str]:
    """All of its file. Blocks."""
    file = stop.program.sources.recorded(frame.document or "")
    return stop.program.sources.lines(file) if file else []


def _source_around(stop: Stop, frame: Frame) -> tuple[list[str], str | None]:
    """With a warning if the file has changed. Blocks."""
    first = max(frame.line - _CONTEXT_LINES, 1)
    lines = [
        f"{'>' if number == frame.line else ' '}{number}: {text[:_MAX_SOURCE_LINE_CHARS]}".rstrip()
        for number, text in enumerate(source_lines(stop, frame)[first - 1 : frame.line + _CONTEXT_LINES], first)
    ]
    file = stop.program.sources.recorded(frame.document or "")
    return lines, stop.program.sources.change_warning(file) if file else None


async def read_locals(stop: Stop, frame: Frame) -> Locals:
    """Of the top user frame."""
    if isinstance(known := stop.memo.get("locals"), Locals):
        return known
    values, frames = await stop.locals(frame), await stop.frames()
    presenter = Presenter(stop.reader)
    shown = [await presenter.show(value) for value in values[:MAX_LOCALS]]
    # An async method keeps its locals while its depth changes. The raw text shows a change in a cut string.
    depth = 0 if frame.is_state_machine else len(frames) - frames.index(frame)
    state: dict[str, object] = {
        value.name: (hash(value.text), each.text) for value, each in zip(values, shown, strict=False)
    }
    stop.memo["locals"] = found = Locals((frame.name, depth), shown, state, len(values))
    return found


def changed_names(earlier: dict[str, object] | None, now: dict[str, object]) -> list[str]:
    """Not those that have only come into scope."""
    return [name for name, seen in now.items() if earlier and earlier.get(name, seen) != seen]


async def _add_locals(details: StopDetails, run: Run, stop: Stop, frame: Frame) -> None:
    found = await read_locals(stop, frame)
    details.locals = found.shown
    if found.total > MAX_LOCALS:
        details.notes.append(f"{found.total - MAX_LOCALS} more locals are left out. `variables` lists them all.")
    if stop.earlier_locals is None:
        stop.earlier_locals = run.previous_locals.get(found.key, {})
    details.changed = changed_names(stop.earlier_locals, found.state)
    details.unchanged = {name for name, seen in found.state.items() if stop.earlier_locals.get(name) == seen}
    run.previous_locals[found.key] = found.state


async def _add_stack(details: StopDetails, run: Run, stop: Stop) -> None:
    details.frames, problem = await logical_stack(stop)
    details.notes += filter(None, [problem])
    stack: list[object] = [
        (each.name, index and each.line) for index, each in enumerate(details.frames) if each.document
    ]
    if stop.earlier_stack is None:
        stop.earlier_stack, run.previous_stack = run.previous_stack, stack
    details.is_stack_unchanged = stack == stop.earlier_stack
