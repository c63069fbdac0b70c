"""Handlers of specs/tools/diagnostics.yaml."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from clrscope.generated.models.diagnostics import DiagnoseProcessRequest, DiagnoseProcessResult
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.session.registry import Sessions
from clrscope.handlers.diagnostics.cpu import explain_cpu
from clrscope.handlers.diagnostics.crash import explain_crash
from clrscope.handlers.diagnostics.foreign import check_readable
from clrscope.handlers.diagnostics.hang import explain_hang
from clrscope.handlers.diagnostics.memory import explain_memory
from clrscope.handlers.diagnostics.processes import find_process
from clrscope.handlers.diagnostics.reading import Subject
from clrscope.handlers.diagnostics.report import Edge, Report
from clrscope.handlers.diagnostics.throws import explain_exceptions
from clrscope.handlers.present.compact import Section, compact_answer
from clrscope.handlers.present.mermaid import Graph, label
from clrscope.handlers.resolve.paths import given_path

_WATCH_SECONDS, _HANG_SECONDS = 5, 1
_MAX_DIAGRAM_NODES = 16


class _Room(NamedTuple):
    max_chars: int
    model_fields_set: set[str]


async def diagnose_process(request: DiagnoseProcessRequest, call: Call) -> DiagnoseProcessResult:
    targets = (request.process_id, request.process_name, request.session_id, request.dump)
    if sum(each is not None for each in targets) != 1:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give one of processId, processName, sessionId and dump.")
    sessions = call.services.get(Sessions)
    process_id = request.process_id
    if request.session_id is not None:
        process_id = sessions.get(request.session_id).require_run().process_id
    subject = await asyncio.to_thread(_subject, request, process_id, call)
    _refuse_stopped(subject, sessions)
    try:
        return await asyncio.to_thread(lambda: _result(_report(request, subject, call), request, call))
    except ToolError:
        _refuse_stopped(subject, sessions)  # It may have reached a breakpoint meanwhile.
        raise


def _subject(request: DiagnoseProcessRequest, process_id: int | None, call: Call) -> Subject:
    if request.dump is not None:
        if not is_file(path := given_path(request.dump, call)):
            raise ToolError(ErrorCode.INVALID_DUMP, f"There is no file at {path}.")
        return path
    if process_id is not None:
        check_readable(process_id)  # First, since another user's process cannot be told to be .NET.
    process = find_process(process_id, request.process_name)
    check_readable(process.process_id)
    return process


def _refuse_stopped(subject: Subject, sessions: Sessions) -> None:
    for session in () if isinstance(subject, Path) else sessions.by_id.values():
        if session.state == "stopped" and session.require_run().process_id == getattr(subject, "process_id", None):
            raise ToolError(
                ErrorCode.PROCESS_UNAVAILABLE,
                f"The program of session '{session.id}' is stopped in the debugger.",
                suggestion="Call continue first, or look at it with stack_trace.",
                alternative_tools=["continue", "stack_trace"],
            )


def _report(request: DiagnoseProcessRequest, subject: Subject, call: Call) -> Report:
    if request.question == "hang":
        return explain_hang(subject, request.seconds or _HANG_SECONDS, call)
    if request.question == "memory":
        return explain_memory(subject, request.seconds or _WATCH_SECONDS, call)
    if request.question == "crash":
        if isinstance(subject, Path):
            return explain_crash(subject, call)
        advice = "Run the program with DOTNET_DbgEnableMiniDump=1. When it crashes, it prints the path to pass as dump."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "crash reads a dump, not a running process.", suggestion=advice)
    if isinstance(subject, Path):
        message = f"{request.question} watches a running process. A dump answers hang, memory and crash."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
    watch = explain_cpu if request.question == "cpu" else explain_exceptions
    return watch(subject, request.seconds or _WATCH_SECONDS, call)


def _result(report: Report, request: DiagnoseProcessRequest, call: Call) -> DiagnoseProcessResult:
    result = DiagnoseProcessResult(
        finding=report.finding,
        stands_out=report.stands_out,
        lines=[],
        diagram=_diagram(report.cycle) if request.diagram and report.cycle else None,
        speedscope=str(report.speedscope) if report.speedscope else None,
        flame_graph=str(report.flame_graph) if report.flame_graph else None,
        paused_ms=None if request.dump else round(report.paused_seconds * 1000),
        note=" ".join(report.notes) or None,
    )
    room = _Room(request.max_chars - len(to_json(result.to_wire())), request.model_fields_set)
    sections = [Section(e.noun, e.entries, heading=e.heading, usual_count=e.usual_count) for e in report.evidence]
    answer = compact_answer(room, call, sections)
    result.lines, result.omitted = answer.lines or [], answer.omitted
    return result


def _diagram(cycle: list[Edge]) -> str:
    graph = Graph(_MAX_DIAGRAM_NODES)
    for start, verb, end in cycle:
        graph.connect(start, f"-->|{verb}|", end)
    nodes = [f"    {node}[{label(str(text))}]" for text, node in graph.ids.items()]
    cut = [f"    %% Cut at {graph.limit} nodes."] if graph.is_truncated else []
    return "\n".join(["flowchart LR", *nodes, *graph.edge_lines(), *cut])
