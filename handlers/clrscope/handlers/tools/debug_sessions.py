"""Handlers of specs/tools/debug_sessions.yaml."""

import asyncio
import time
from dataclasses import replace
from pathlib import Path

from clrscope.generated.models.debug_sessions import (
    AttachRequest,
    ContinueRequest,
    LaunchRequest,
    ListSessionsRequest,
    OutputRequest,
    OutputResult,
    PauseRequest,
    RestartRequest,
    SelectSessionRequest,
    SessionList,
    SessionSummary,
    StatusRequest,
    StepArguments,
    StepIntoRequest,
    StepOutRequest,
    StepOverRequest,
    TerminateRequest,
    TerminateSessionRequest,
)
from clrscope.generated.models.shared import EndedSession, StopReport
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.adapter.netcoredbg import Resume
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.launching import ProbedLaunch, prepare_probed
from clrscope.handlers.debug.compiled.probe_code import check_breakpoint
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import Place
from clrscope.handlers.debug.session.registry import Sessions
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.debug.session.stepping import places_of_line
from clrscope.handlers.debug.session.trail import take_steps
from clrscope.handlers.debug.start.background import Background
from clrscope.handlers.debug.start.kinds import Attach, Launch
from clrscope.handlers.debug.start.launching import LaunchOptions, prepare_launch
from clrscope.handlers.debug.start.testing.choosing import locate_tests
from clrscope.handlers.diagnostics.processes import find_process
from clrscope.handlers.present.launch_reports import launcher_of
from clrscope.handlers.present.stop_reports import (
    breakpoint_specs,
    end_session,
    session_of,
    stop_report,
)
from clrscope.handlers.resolve.paths import given_path
from clrscope.handlers.resolve.programs import locate_program


async def launch(request: LaunchRequest, call: Call) -> StopReport:
    cwd = given_path(request.cwd, call) if request.cwd else None
    program = await asyncio.to_thread(_program_of, request, call)
    options = LaunchOptions(
        program,
        request.args,
        cwd,
        request.env,
        request.launch_profile,
        request.stop_at_entry,
        request.stdin,
        request.test,
    )

    sessions, breakpoints = call.services.get(Sessions), breakpoint_specs(request.breakpoints)
    for spec in (each for each in breakpoints if each.compiled):
        await check_breakpoint(spec, call.services)
    first = {each.target: each for each in (*(waiting.spec for waiting in sessions.waiting()), *breakpoints)}
    session: DebugSession | None = None

    def prepare(last: Launch | None, rebuild: bool, monitor: Monitor) -> Launch:
        specs = [each.spec for each in session.breakpoints] if session else list(first.values())
        if probed := prepare_probed(options, specs, None if rebuild else last, call.services, monitor):
            return probed
        last = None if isinstance(last, ProbedLaunch) else last
        built = None if rebuild or last is None else last.assembly if last.test else last.program
        return prepare_launch(replace(options, built=built), call.services, monitor, build=rebuild)

    if request.test and not (breakpoints or sessions.pending):
        breakpoints.append(BreakpointSpec(exception="user-unhandled", is_test_failure=True))
    build = Background(lambda monitor: prepare(None, False, monitor))
    is_built = await build.wait_or_cancel(call.monitor)
    name = ((build.result.result().assembly if is_built else None) or program).stem
    try:
        async with sessions.opening(name, "launch", str(program), request.session_id, breakpoints) as session:
            await launcher_of(session, prepare).start(build, call.monitor)
    except BaseException:
        build.cancel()
        raise
    return await stop_report(session, request.timeout_ms if is_built else 0, expects_stop=request.stop_at_entry)


def _program_of(request: LaunchRequest, call: Call) -> Path:
    if request.test:
        return locate_tests(request.program, request.test, call)
    if request.program is None:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "launch needs program, or test.")
    return locate_program(request.program, call)


async def attach(request: AttachRequest, call: Call) -> StopReport:
    process = await asyncio.to_thread(find_process, request.process_id, request.process_name)
    sessions = call.services.get(Sessions)
    for other in sessions.by_id.values():
        # A second debugger would fail slowly, and can leave the program frozen.
        if other.live_run and other.live_run.process_id == process.process_id:
            message = f"Session '{other.id}' is already debugging process {process.process_id}."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Use that session.")
    program, breakpoints = str(process.assembly or process.name), breakpoint_specs(request.breakpoints)
    async with sessions.opening(process.name, "attach", program, request.session_id, breakpoints) as session:
        await session.start(Attach(process.process_id, process.assembly), call.monitor)
    is_idle = request.timeout_ms is None and not session.breakpoints
    return await stop_report(session, 0 if is_idle else request.timeout_ms)


async def restart(request: RestartRequest, call: Call) -> StopReport:
    session = session_of(call)
    if session.restarter is None:
        message = f"Session '{session.id}' comes from {session.mode}, and cannot be restarted."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion=f"End it and call {session.mode} again.")
    await session.restarter(request.rebuild, call.monitor)
    stops_at_entry = bool(session.run and isinstance(session.run.start, Launch) and session.run.start.stop_at_entry)
    return await stop_report(session, 0 if session.is_building else request.timeout_ms, expects_stop=stops_at_entry)


async def _step(command: Resume, request: StepArguments, call: Call) -> StopReport:
    session = session_of(call)
    if request.count == 1:
        await session.resume(command, request.thread_id)
        return await stop_report(session, request.timeout_ms, expects_stop=True, is_brief=request.brief)
    trail = await take_steps(session, command, request.thread_id, request.count, request.timeout_ms)
    report = await stop_report(session, is_brief=request.brief)
    report.trail = trail.lines
    report.notes = [*filter(None, [trail.note]), *(report.notes or ())] or None
    return report


async def _line_to_reach(request: ContinueRequest, session: DebugSession) -> list[Place]:
    if request.line is None:
        if request.file:
            raise ToolError(ErrorCode.INVALID_ARGUMENT, "file needs the line to run to.")
        return []
    file = request.file
    if file is None:
        async with session.stopped() as stop:
            file = await stop.file_of(await stop.frame(None))
    if file is None:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "The program is not stopped in a source file, so line needs file.")
    return await places_of_line(file, request.line, session.require_run().program)


async def continue_(request: ContinueRequest, call: Call) -> StopReport:
    session = session_of(call)
    until = await _line_to_reach(request, session)
    if request.input is not None or request.end_input:
        session.send_input(request.input, is_last=request.end_input)
    await session.resume("continue", request.thread_id, until)
    return await stop_report(session, request.timeout_ms, expects_stop=bool(until), is_brief=request.brief)


async def step_over(request: StepOverRequest, call: Call) -> StopReport:
    return await _step("next", request, call)


async def step_into(request: StepIntoRequest, call: Call) -> StopReport:
    return await _step("stepIn", request, call)


async def step_out(request: StepOutRequest, call: Call) -> StopReport:
    return await _step("stepOut", request, call)


async def pause(request: PauseRequest, call: Call) -> StopReport:
    session = session_of(call)
    await session.require_run().pause(request.thread_id)
    return await stop_report(session, request.timeout_ms, expects_stop=True)


async def status(request: StatusRequest, call: Call) -> StopReport:
    session, deadline = session_of(call), time.monotonic() + request.timeout_ms / 1000
    if session.catch_up and request.timeout_ms and await session.catch_up(request.timeout_ms / 1000, call.monitor):
        return await stop_report(session)
    return await stop_report(session, max(round((deadline - time.monotonic()) * 1000), 0))


def _log_of(breakpoint_id: int, session: DebugSession) -> OutputBuffer:
    probes = session.run.probes if session.run else None
    for each in session.breakpoints:
        if each.id == breakpoint_id and probes and (log := probes.log_of(each)):
            return log
    message = f"This run has no compiled log message with id {breakpoint_id}."
    raise ToolError(ErrorCode.BREAKPOINT_NOT_FOUND, message, suggestion="Leave out breakpointId, for all output.")


async def output(request: OutputRequest, call: Call) -> OutputResult:
    session = session_of(call)
    printed = session.current_output() if request.breakpoint_id is None else _log_of(request.breakpoint_id, session)
    last = min(request.before - 1, printed.total) if request.before else printed.total
    lines, omitted = printed.tail(request.lines, call.page_budget // 2, last=last)
    return OutputResult(
        session_id=session.id,
        lines=lines,
        first_line=last - len(lines) + 1,
        total_lines=printed.total,
        dropped_lines=printed.dropped,
        omitted_lines=omitted,
    )


async def terminate(request: TerminateRequest | TerminateSessionRequest, call: Call) -> EndedSession:
    return await end_session(call.services.get(Sessions).get(request.session_id), call)


terminate_session = terminate


async def list_sessions(request: ListSessionsRequest | SelectSessionRequest, call: Call) -> SessionList:
    sessions = call.services.get(Sessions)
    return SessionList(
        sessions=[
            SessionSummary(
                session_id=each.id,
                mode=each.mode,
                program=each.program,
                state=each.state,
                process_id=each.run.process_id if each.run else None,
                breakpoint_count=len(each.breakpoints),
                selected=each is sessions.selected,
            )
            for each in sessions.by_id.values()
        ]
    )


async def select_session(request: SelectSessionRequest, call: Call) -> SessionList:
    sessions = call.services.get(Sessions)
    sessions.selected = sessions.get(request.session_id)
    return await list_sessions(request, call)
