"""Gathers what a stop report says about a stop."""

import asyncio
from dataclasses import dataclass, field

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.exceptions.report import ExceptionReport, exception_report
from clrscope.handlers.debug.session.run import Run
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.presenter import Presenter, Shown

MAX_LOCALS = 40
_CONTEXT_LINES = 2
_MAX_SOURCE_LINE_CHARS = 200


@dataclass
class StopDetails:
    frames: list[Frame] = field(default_factory=list)
    frame: Frame | None = None
    """The top user frame."""
    source: list[str] = field(default_factory=list)
    locals: list[Shown] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    exception: ExceptionReport | None = None
    notes: list[str] = field(default_factory=list)


async def stop_details(run: Run, stop: Stop) -> StopDetails:
    """Call with the run's lock held. A part that cannot be read becomes a note."""
    if isinstance(known := stop.memo.get("details"), StopDetails):
        return known
    details = StopDetails(notes=list(stop.notes))
    try:
        details.frames = await stop.frames()
        details.frame = await stop.user_frame()
        if stop.reason == "exception":
            details.exception = await exception_report(stop)
        if details.frame:
            await asyncio.to_thread(_add_source, details, stop, details.frame)
            await _add_locals(details, run, stop, details.frame)
        else:
            details.notes.append("No user code is on this thread's stack, so there are no locals to show.")
    except ToolError as error:
        details.notes.append(f"This report is incomplete. {error.message}")
    stop.memo["details"] = details
    return details


def _add_source(details: StopDetails, stop: Stop, frame: Frame) -> None:
    sources = stop.program.sources
    if file := sources.recorded(frame.document or ""):
        first = max(frame.line - _CONTEXT_LINES, 1)
        details.source = [
            f"{'>' if number == frame.line else ' '}{number}: {text[:_MAX_SOURCE_LINE_CHARS]}".rstrip()
            for number, text in enumerate(sources.lines(file)[first - 1 : frame.line + _CONTEXT_LINES], first)
        ]
        details.notes += filter(None, [sources.change_warning(file)])


async def _add_locals(details: StopDetails, run: Run, stop: Stop, frame: Frame) -> None:
    values = await stop.locals(frame)
    presenter = Presenter(stop.reader)
    details.locals = [await presenter.show(value) for value in values[:MAX_LOCALS]]
    if len(values) > MAX_LOCALS:
        details.notes.append(f"{len(values) - MAX_LOCALS} more locals are left out. `variables` lists them all.")
    # An async method keeps its locals while its depth changes. The raw text shows a change in a cut string.
    depth = 0 if frame.is_state_machine else len(details.frames) - details.frames.index(frame)
    now: dict[str, object] = {
        value.name: (hash(value.text), shown.text) for value, shown in zip(values, details.locals, strict=False)
    }
    if stop.earlier_locals is None:
        stop.earlier_locals = run.previous_locals.get((frame.name, depth), now)
    details.changed = [name for name, seen in now.items() if stop.earlier_locals.get(name) != seen]
    run.previous_locals[frame.name, depth] = now
