"""The exception at which a program is stopped."""

import asyncio
import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from clrscope.handlers.analysis.traces.frames import Frame, frames_in
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import RawException
from clrscope.handlers.debug.exceptions.nulls import null_cause
from clrscope.handlers.debug.program.first_throws import NULL_REFERENCE, NullCause
from clrscope.handlers.debug.stops.frames import library_of
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.types.made_names import written_name
from clrscope.handlers.types.name_query import TypeQuery

Stage = Literal["thrown", "user-unhandled", "unhandled"]

_MAX_INNER = 5
_MAX_MESSAGE_CHARS = 1_000
_MAX_TRACE_LINES = 12
_MAX_LIBRARY_FRAMES = 4
_ABORT = "System.Threading.ThreadAbortException"
_STALLED = (
    "The debugger's own call into the program stalled and was aborted, which has replaced the exception and may have "
    "lost the variables. The ThreadAbortException is not the program's. Call restart to stop here again."
)


@dataclass
class Thrown:
    type: str
    message: str | None
    trace: list[str]
    """The frames that it has passed through so far, without the middle of each run that has no source."""


@dataclass
class ExceptionReport:
    stage: Stage
    thrown: Thrown
    inner: list[Thrown] = field(default_factory=list)
    """Outermost first."""
    null: NullCause = field(default_factory=NullCause)
    note: str | None = None


def stage_of(stop: Stop) -> Stage:
    if stop.foreseen_stage:
        return stop.foreseen_stage
    if stop.text.startswith("Exception thrown"):
        return "thrown"
    return "user-unhandled" if stop.text.endswith("user code") else "unhandled"


def thrown_type(stop: Stop) -> str:
    match = re.search("'(.+?)'", stop.text)
    return match[1] if match else "System.Exception"


async def is_of_type(stop: Stop, wanted: str) -> bool:
    """netcoredbg's own filter takes only the exact full name. Ours takes short names and base types."""
    query = TypeQuery.parse(wanted)
    lineage = (await stop.reader.type_layout(thrown_type(stop))).lineage
    return thrown_type(stop) == wanted or any(query.matches(each.name) for each in lineage)


async def exception_report(stop: Stop) -> ExceptionReport:
    try:
        chain = (await stop.adapter.exception_chain(stop.thread_id))[: _MAX_INNER + 1]
    except RefusedError:
        return ExceptionReport(stage_of(stop), Thrown(thrown_type(stop), None, []))
    if chain[0].type == _ABORT != thrown_type(stop):
        return ExceptionReport(stage_of(stop), Thrown(thrown_type(stop), None, []), note=_STALLED)
    thrown, *inner = [await asyncio.to_thread(_thrown, each, stop) for each in chain]
    report = ExceptionReport(stage_of(stop), thrown, inner)
    for depth, each in enumerate(chain):
        if each.type == NULL_REFERENCE:
            report.null = await null_cause(stop, each.stack_trace, depth)
            break
    return report


def _thrown(details: RawException, stop: Stop) -> Thrown:
    frames = [found.frame for line in details.stack_trace.splitlines()[:200] for found in frames_in(line[:2000])]
    trace = []
    for (has_source, library), run in groupby(frames, lambda each: (bool(each.file), library_of(each.name))):
        texts = [_frame_text(each, stop) for each in run]
        if not has_source and len(texts) > (_MAX_LIBRARY_FRAMES if library else 2):
            texts[1:-1] = [f"({len(texts) - 2} more)"] if len(texts) > 3 else texts[1:-1]
        trace += texts
    message = details.message
    if len(message) > _MAX_MESSAGE_CHARS:
        message = f"{message[:_MAX_MESSAGE_CHARS]}… (length {len(message)})"
    return Thrown(details.type, message or None, trace[:_MAX_TRACE_LINES])


def _frame_text(frame: Frame, stop: Stop) -> str:
    name = written_name(frame.name)[:300]
    return f"{name} at {stop.program.sources.display_path(frame.file)}:{frame.line}" if frame.file else name
