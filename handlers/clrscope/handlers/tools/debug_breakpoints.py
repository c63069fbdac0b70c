"""Handlers of specs/tools/debug_breakpoints.yaml."""

from clrscope.generated.models.debug_breakpoints import (
    BreakpointList,
    ListBreakpointsRequest,
    RemoveBreakpointRequest,
    SetBreakpointRequest,
    SetBreakpointResult,
)
from clrscope.generated.models.shared import SessionArguments
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.breakpoints.bindings import Breakpoint, BreakpointStatus
from clrscope.handlers.debug.compiled.probe_code import check_breakpoint
from clrscope.handlers.debug.session.registry import Sessions
from clrscope.handlers.debug.session.session import DebugSession
from clrscope.handlers.present.stop_reports import breakpoint_spec, breakpoint_state, session_of


def _owner(request: SessionArguments, call: Call) -> tuple[DebugSession | None, list[Breakpoint]]:
    """With no session, the breakpoints that wait for the next one."""
    sessions = call.services.get(Sessions)
    if sessions.selected is None and request.session_id is None:
        return None, sessions.pending
    session = session_of(call)
    return session, session.breakpoints


async def _statuses(session: DebugSession | None, breakpoints: list[Breakpoint]) -> list[BreakpointStatus]:
    if session:
        return await session.breakpoint_statuses()
    return [BreakpointStatus(each, False, [], "It applies to the next session.") for each in breakpoints]


async def set_breakpoint(request: SetBreakpointRequest, call: Call) -> SetBreakpointResult:
    spec = breakpoint_spec(request)
    await check_breakpoint(spec, call.services)
    session, breakpoints = _owner(request, call)
    added = call.services.get(Sessions).add_breakpoint(breakpoints, spec)
    if session:
        added.awaits_start = session.state == "exited"
        await session.apply_breakpoints()
    statuses = {each.breakpoint.id: each for each in await _statuses(session, breakpoints)}
    status = statuses.get(added.id, BreakpointStatus(added, False, [], "Another call has removed it."))
    return SetBreakpointResult(**breakpoint_state(status).to_keys(), session_id=session.id if session else None)


async def remove_breakpoint(request: RemoveBreakpointRequest, call: Call) -> BreakpointList:
    if (request.id is None) == (request.file is None) or (request.file is None) != (request.line is None):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give either id, or file and line.")
    session, breakpoints = _owner(request, call)
    statuses = await _statuses(session, breakpoints)
    removed = [
        each.breakpoint.id
        for each in statuses
        if each.breakpoint.id == request.id
        or (request.file and request.line and each.is_at(request.file, request.line))
    ]
    if not removed:
        wanted = f"at {request.file}:{request.line}" if request.id is None else f"with id {request.id}"
        listed = [breakpoint_state(each._replace(message=None)).to_wire() for each in statuses[:20]]
        message = f"There is no breakpoint {wanted}."
        raise ToolError(ErrorCode.BREAKPOINT_NOT_FOUND, message, recommended_params={"breakpoints": listed})
    breakpoints[:] = [each for each in breakpoints if each.id not in removed]
    if session:
        await session.apply_breakpoints()
    remaining = await list_breakpoints(request, call)
    remaining.removed_ids = removed
    return remaining


async def list_breakpoints(request: ListBreakpointsRequest | RemoveBreakpointRequest, call: Call) -> BreakpointList:
    session, breakpoints = _owner(request, call)
    states = [breakpoint_state(each) for each in await _statuses(session, breakpoints)]
    return BreakpointList(session_id=session.id if session else None, breakpoints=states)
