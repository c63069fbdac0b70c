"""What the debugging tools share: sessions, breakpoint arguments and the stop report."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from clrscope.generated.contract import Model
from clrscope.generated.models.shared import (
    BreakpointArguments,
    BreakpointRequest,
    BreakpointState,
    DebugFrame,
    DebugVariable,
    EndedSession,
    SessionArguments,
    SourceLine,
    StopException,
    StopLocation,
    StopReport,
    ThrownException,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import wire_chars
from clrscope.handlers.debug.breakpoints.bindings import BreakpointStatus
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.exceptions.report import ExceptionReport
from clrscope.handlers.debug.session.registry import Sessions
from clrscope.handlers.debug.session.report import stop_details
from clrscope.handlers.debug.session.run import Run
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.debug.stops.frames import Frame, folded
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.presenter import Shown

OUTPUT_CHARS = 4_000
_STACK_ENTRIES = 10
_LOCALS_CHARS = 16_000
_BREAKPOINTS_CHARS = 5_000
_MAX_NAME_CHARS = 300
_MAX_LOCATIONS = 20
_SLOW_PASSES = 100
_OVERFLOWED = (
    "A stack overflow ends the program. To see its variables, restart with a breakpoint in the cycle and a hitCount."
)


def session_of(call: Call) -> DebugSession:
    named = call.given(SessionArguments)
    return call.services.get(Sessions).get(named.session_id if named else None)


async def end_session(session: DebugSession, call: Call) -> EndedSession:
    sessions = call.services.get(Sessions)
    outcome: Literal["terminated", "detached", "alreadyExited"] = "terminated"
    if session.state == "exited" and not session.on_close:
        outcome = "alreadyExited"
    elif session.mode == "attach":
        outcome = "detached"
    await sessions.remove(session)
    return EndedSession(
        session_id=session.id,
        outcome=outcome,
        output="\n".join(session.current_output().unreported(OUTPUT_CHARS).lines),
        selected_session_id=sessions.selected.id if sessions.selected else None,
    )


def breakpoint_spec(request: BreakpointRequest | BreakpointArguments) -> BreakpointSpec:
    return BreakpointSpec(**{name: getattr(request, name) for name in BreakpointRequest.model_fields})


def breakpoint_specs(requests: Sequence[BreakpointRequest] | None) -> list[BreakpointSpec]:
    return [breakpoint_spec(each) for each in requests or ()]


def fitting(items: Sequence[Model], max_chars: int) -> int:
    """How many of the first items fit."""
    for count, item in enumerate(items):
        max_chars -= wire_chars(item) + 1
        if max_chars < 0:
            return count
    return len(items)


def breakpoint_state(status: BreakpointStatus) -> BreakpointState:
    spec = status.breakpoint.spec
    file, line = status.places[0] if status.places else (spec.file, spec.line)
    locations = [SourceLine(file=each.file, line=each.line) for each in status.places[:_MAX_LOCATIONS]]
    return BreakpointState(
        id=status.breakpoint.id,
        verified=status.is_verified,
        file=file,
        line=line,
        requested_line=spec.line if spec.line != line else None,
        locations=locations if len(locations) > 1 else None,
        location_count=len(status.places) if len(status.places) > len(locations) else None,
        compiled=spec.compiled or None,
        passes=status.breakpoint.passes if spec.condition else None,
        hits=status.breakpoint.hits,
        message=status.message,
        symbol=spec.symbol,
        route=spec.route,
        writes_to=spec.writes_to,
        exception=spec.exception,
        condition=spec.condition,
        hit_count=spec.hit_count,
        log_message=spec.log_message,
    )


def variable_shape(stop: Stop, shown: Shown) -> DebugVariable:
    reference = stop.id_of(shown.expandable) if shown.expandable else 0
    return DebugVariable(
        name=shown.name, type=shown.type[:_MAX_NAME_CHARS], value=shown.text, variables_reference=reference
    )


async def frame_shape(stop: Stop, frame: Frame, run_length: int = 1) -> DebugFrame:
    return DebugFrame(
        frame_id=stop.id_of(frame),
        function=frame.function[:_MAX_NAME_CHARS],
        file=await stop.file_of(frame),
        line=frame.line if frame.document or frame.library_document else None,
        awaiting=True if frame.awaiter else None,
        folded=run_length if run_length > 1 else None,
    )


async def location_shape(stop: Stop, frame: Frame | None) -> StopLocation | None:
    if frame is None:
        return None
    return StopLocation(file=await stop.file_of(frame) or "", line=frame.line, function=frame.function)


async def stop_report(
    session: DebugSession, timeout_ms: int | None = 0, *, expects_stop: bool = False, is_brief: bool = False
) -> StopReport:
    """Waits as `DebugSession.wait` does, and then says where the session stands."""
    await session.wait(timeout_ms, expects_stop=expects_stop)
    run = session.run
    report = StopReport(
        session_id=session.id,
        state=session.state,
        process_id=run.process_id if run else None,
        output="",
        exit_code=run.exit_code if run and run.has_ended else None,
    )
    if run and run.waits_for_input and report.state == "running":
        report.waiting_for_input = True
        report.notes = ["The program waits for input. Call continue with input, or with endInput."]
    if session.complete_report:
        session.complete_report(report)
    # The disk is read while the debugger answers.
    stale = run and not run.has_ended and asyncio.create_task(asyncio.to_thread(run.program.code.stale_modules))
    if run and report.state == "stopped":
        async with run.lock:
            if run.stop:
                await _describe_stop(report, run, run.stop, is_brief=is_brief)
            else:  # Another call was quicker.
                report.state = session.state
    if stale:
        _note_stale_modules(report, await stale)
    if run:
        await _note_throws(report, run, session)
        report.notes = [*(report.notes or ()), *await run.dialect.warnings()] or None
        _note_slow_breakpoints(report, session)
    if run and run.problem:
        report.notes = [*(report.notes or ()), run.problem]
    notable = _notable(await session.breakpoint_statuses(), is_stopped=report.state == "stopped")
    report.breakpoints = notable[: fitting(notable, _BREAKPOINTS_CHARS)] or None
    lines, omitted = session.current_output().unreported(OUTPUT_CHARS)
    report.output, report.output_omitted_lines = "\n".join(lines), omitted or None
    return report


async def _note_throws(report: StopReport, run: Run, session: DebugSession) -> None:
    if overflow := await run.overflow():
        report.exception, top = _exception_shape(overflow.exception), overflow.top
        report.location = (
            StopLocation(file=top.file, line=top.lines[0], function=top.function) if top and top.file else None
        )
        report.notes = [*(report.notes or ()), _OVERFLOWED]
    missed = run.program.first_throws.missed
    if missed and any(each.spec.exception == "user-unhandled" for each in session.breakpoints):
        note = f"{', '.join(sorted(missed)[:5])} is thrown so often that user-unhandled may miss one in async code."
        report.notes = [*(report.notes or ()), note]
    missed.clear()


def _note_slow_breakpoints(report: StopReport, session: DebugSession) -> None:
    """Told once, and again whenever it may be the reason that the program is still running."""
    for each in session.breakpoints if session.mode == "launch" else ():
        spec = each.spec
        is_judged = spec.condition or spec.hit_count or spec.log_message is not None
        is_slow = is_judged and not (spec.compiled or spec.exception) and each.passes >= _SLOW_PASSES
        if is_slow and (report.state == "running" or not each.is_known_slow):
            each.is_known_slow = True
            note = (
                f"Breakpoint {each.id} has paused the program on each of {each.passes} passes. "
                "For full speed, set it again with compiled: true, and restart."
            )
            report.notes = [*(report.notes or ()), note]


def _note_stale_modules(report: StopReport, paths: list[Path]) -> None:
    if stale := paths[:_MAX_LOCATIONS]:
        report.stale_modules = [str(path) for path in stale]
        names = ", ".join(path.name for path in stale)
        note = f"The program runs another build of {names} than the one on disk. Restart it to run the new code."
        report.notes = [*(report.notes or ()), note]


def _notable(statuses: Sequence[BreakpointStatus], *, is_stopped: bool) -> list[BreakpointState]:
    """News is told once. A problem is repeated whenever it may be the reason that nothing stopped."""
    notable = []
    for status in statuses:
        state = breakpoint_state(status)
        news = (state.message, state.requested_line and state.line)
        if (any(news) and news != status.breakpoint.reported) or (state.message and not is_stopped):
            notable.append(state)
        status.breakpoint.reported = news
    return notable


async def _describe_stop(report: StopReport, run: Run, stop: Stop, *, is_brief: bool) -> None:
    details = await stop_details(run, stop)
    report.reason = stop.reason
    report.thread_id = stop.thread_id
    report.hit_breakpoint_ids = stop.breakpoint_ids or None
    report.location = await location_shape(stop, details.frame)
    report.source = details.source
    if not (is_brief and details.is_stack_unchanged):
        report.stack = [await frame_shape(stop, *entry) for entry in folded(details.frames)[:_STACK_ENTRIES]]
    variables = [
        variable_shape(stop, each) for each in details.locals if not (is_brief and each.name in details.unchanged)
    ]
    report.locals = variables[: fitting(variables, _LOCALS_CHARS)]
    report.changed = details.changed
    report.exception = _exception_shape(details.exception) if details.exception else None
    cut = ["Some locals are left out for their size. `variables` lists them."] * (len(report.locals) < len(variables))
    report.notes = [*(report.notes or ()), *details.notes, *cut] or None


def _exception_shape(exception: ExceptionReport) -> StopException:
    outer, *inner = [
        ThrownException(type=each.type, message=each.message, stack_trace=each.trace or None)
        for each in (exception.thrown, *exception.inner)
    ]
    return StopException(
        **outer.to_keys(),
        stage=exception.stage,
        inner_exceptions=inner,
        null_expression=exception.null.expression,
        null_candidates=list(exception.null.candidates) or None,
        null_note=exception.null.note,
    )
