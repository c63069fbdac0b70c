"""Handlers of specs/tools/watch.yaml."""

import asyncio

from clrscope.generated.models.shared import EndedSession, StopReport, WatchState
from clrscope.generated.models.watch import LaunchWatchRequest, StopWatchRequest
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.session.registry import Sessions
from clrscope.handlers.debug.watch.command import prepare_watch
from clrscope.handlers.debug.watch.watcher import Watcher
from clrscope.handlers.present.stop_reports import breakpoint_specs, end_session, session_of, stop_report
from clrscope.handlers.resolve.programs import locate_program

_MODE = "launch_watch"
_BUILD_SECONDS = 35
"""With the wait for a stop, less than the minute after which many clients give a call up."""


async def launch_watch(request: LaunchWatchRequest, call: Call) -> StopReport:
    path, args = await asyncio.to_thread(locate_program, request.project_path, call), request.args or []
    command = await asyncio.to_thread(prepare_watch, path, request.launch_profile, args, call.services, call.monitor)

    async def restarter(_rebuild: bool, _monitor: Monitor) -> None:
        await asyncio.shield(watcher.start())
        await watcher.until_built(_BUILD_SECONDS)

    def complete_report(report: StopReport) -> None:
        report.watch = _state(watcher)
        report.notes = [*(report.notes or ()), *watcher.notes] or None
        watcher.notes, watcher.reported_starts = [], watcher.starts

    project, breakpoints = path, breakpoint_specs(request.breakpoints)
    sessions = call.services.get(Sessions)
    async with sessions.opening(project.stem, _MODE, str(project), request.session_id, breakpoints) as session:
        watcher = Watcher(session, command)
        session.on_close.append(watcher.close)
        session.restarter = restarter
        session.catch_up = watcher.catch_up
        session.on_breakpoints_changed = watcher.remember_lines
        session.complete_report = complete_report
        await asyncio.shield(watcher.start())
    if request.timeout_ms is None:
        await watcher.until_built(_BUILD_SECONDS)
    return await stop_report(session, request.timeout_ms)


def _state(watcher: Watcher) -> WatchState:
    return WatchState(
        phase=watcher.phase,
        reconnecting=watcher.phase == "building",
        watcher_process_id=watcher.process.pid if watcher.process else None,
        app_process_id=watcher.app.pid if watcher.app else None,
        starts=watcher.starts,
        build_errors=watcher.build_errors or None,
        problem=watcher.problem,
    )


async def stop_watch(request: StopWatchRequest, call: Call) -> EndedSession:
    session = session_of(call)
    if session.mode != _MODE:
        watching = [each.id for each in call.services.get(Sessions).by_id.values() if each.mode == _MODE]
        raise ToolError(
            ErrorCode.INVALID_ARGUMENT,
            f"Session '{session.id}' comes from {session.mode}, and watches nothing.",
            suggestion="Pass the sessionId of a session from launch_watch, or end this one with terminate.",
            recommended_params={"candidates": watching} if watching else None,
        )
    return await end_session(session, call)
