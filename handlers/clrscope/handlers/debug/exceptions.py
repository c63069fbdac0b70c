"""The exception at which a program is stopped."""

import asyncio
import re
from dataclasses import dataclass, field
from typing import Literal

from clrscope.handlers.debug.dap import Body, RefusedError
from clrscope.handlers.debug.first_throws import NULL_REFERENCE, NullCause
from clrscope.handlers.debug.frames import written_name
from clrscope.handlers.debug.nulls import null_cause
from clrscope.handlers.debug.scalars import unquoted
from clrscope.handlers.debug.stop import Stop
from clrscope.handlers.types.lookup import TypeQuery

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
        details = (await stop.adapter.request("exceptionInfo", threadId=stop.thread_id))["details"]
    except RefusedError:
        return ExceptionReport(stage_of(stop), Thrown(thrown_type(stop), None, []))
    chain = [details]
    while len(chain) <= _MAX_INNER and chain[-1].get("innerException"):
        chain.append(chain[-1]["innerException"][0])
    thrown, *inner = [await asyncio.to_thread(_thrown, each, stop) for each in chain]
    report = ExceptionReport(stage_of(stop), thrown, inner)
    for depth, each in enumerate(chain):
        if each["fullTypeName"] == NULL_REFERENCE:
            report.null = await null_cause(stop, _plain(each.get("stackTrace", "")), depth)
            break
    return report


def _thrown(details: Body, stop: Stop) -> Thrown:
    lines = _plain(details.get("stackTrace", "")).splitlines()
    located = [
        f"{written_name(match['method'])} at {stop.program.sources.display_path(match['file'])}:{match['line']}"
        for match in (_TRACE_LINE.fullmatch(line[:2000]) for line in lines[:200])
        if match
    ]
    trace = located or [line.strip()[:300] for line in lines]
    message = _plain(details.get("message", ""))
    if len(message) > _MAX_MESSAGE_CHARS:
        message = f"{message[:_MAX_MESSAGE_CHARS]}… (length {len(message)})"
    return Thrown(details["fullTypeName"], message or None, trace[:_MAX_TRACE_LINES])


def _plain(text: str) -> str:
    return "" if text == "null" else unquoted(text) if len(text) > 1 and text[0] == text[-1] == '"' else text
