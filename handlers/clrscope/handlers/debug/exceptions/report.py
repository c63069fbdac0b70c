"""The exception at which a program is stopped."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Literal

from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import RawException
from clrscope.handlers.debug.exceptions.nulls import null_cause
from clrscope.handlers.debug.program.first_throws import NULL_REFERENCE, NullCause
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.types.made_names import written_name
from clrscope.handlers.types.name_query import TypeQuery

Stage = Literal["thrown", "user-unhandled", "unhandled"]

_MAX_INNER = 5
_MAX_MESSAGE_CHARS = 1_000
_MAX_TRACE_LINES = 6
_TRACE_LINE = re.compile(r"\s*\S+ (?P<method>[^(]+)\(.*\) \S+ (?P<file>.+):\S+ (?P<line>[0-9]+)")


@dataclass
class Thrown:
    type: str
    message: str | None
    trace: list[str]
    """The frames that it has passed through so far, those with source if there are any."""


@dataclass
class ExceptionReport:
    stage: Stage
    thrown: Thrown
    inner: list[Thrown] = field(default_factory=list)
    """Outermost first."""
    null: NullCause = field(default_factory=NullCause)


def stage_of(stop: Stop) -> Stage:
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
    thrown, *inner = [await asyncio.to_thread(_thrown, each, stop) for each in chain]
    report = ExceptionReport(stage_of(stop), thrown, inner)
    for depth, each in enumerate(chain):
        if each.type == NULL_REFERENCE:
            report.null = await null_cause(stop, each.stack_trace, depth)
            break
    return report


def _thrown(details: RawException, stop: Stop) -> Thrown:
    lines = details.stack_trace.splitlines()
    located = [
        f"{written_name(match['method'])} at {stop.program.sources.display_path(match['file'])}:{match['line']}"
        for match in (_TRACE_LINE.fullmatch(line[:2000]) for line in lines[:200])
        if match
    ]
    trace = located or [line.strip()[:300] for line in lines]
    message = details.message
    if len(message) > _MAX_MESSAGE_CHARS:
        message = f"{message[:_MAX_MESSAGE_CHARS]}… (length {len(message)})"
    return Thrown(details.type, message or None, trace[:_MAX_TRACE_LINES])
