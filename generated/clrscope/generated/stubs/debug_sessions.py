# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.debug_sessions must define. mypy holds each handler to its stub."""

from collections.abc import Awaitable, Callable

from clrscope.generated.contract import Binding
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
    StatusRequest,
    StepIntoRequest,
    StepOutRequest,
    StepOverRequest,
    TerminateRequest,
    TerminateSessionRequest,
)
from clrscope.generated.models.shared import EndedSession, StopReport
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import debug_sessions as handlers

launch: Callable[[LaunchRequest, Call], Awaitable[StopReport]] = handlers.launch
attach: Callable[[AttachRequest, Call], Awaitable[StopReport]] = handlers.attach
restart: Callable[[RestartRequest, Call], Awaitable[StopReport]] = handlers.restart
continue_: Callable[[ContinueRequest, Call], Awaitable[StopReport]] = handlers.continue_
pause: Callable[[PauseRequest, Call], Awaitable[StopReport]] = handlers.pause
step_over: Callable[[StepOverRequest, Call], Awaitable[StopReport]] = handlers.step_over
step_into: Callable[[StepIntoRequest, Call], Awaitable[StopReport]] = handlers.step_into
step_out: Callable[[StepOutRequest, Call], Awaitable[StopReport]] = handlers.step_out
status: Callable[[StatusRequest, Call], Awaitable[StopReport]] = handlers.status
output: Callable[[OutputRequest, Call], Awaitable[OutputResult]] = handlers.output
terminate: Callable[[TerminateRequest, Call], Awaitable[EndedSession]] = handlers.terminate
terminate_session: Callable[[TerminateSessionRequest, Call], Awaitable[EndedSession]] = handlers.terminate_session
list_sessions: Callable[[ListSessionsRequest, Call], Awaitable[SessionList]] = handlers.list_sessions
select_session: Callable[[SelectSessionRequest, Call], Awaitable[SessionList]] = handlers.select_session

BINDINGS = {
    "launch": Binding(LaunchRequest, launch),
    "attach": Binding(AttachRequest, attach),
    "restart": Binding(RestartRequest, restart),
    "continue": Binding(ContinueRequest, continue_),
    "pause": Binding(PauseRequest, pause),
    "step_over": Binding(StepOverRequest, step_over),
    "step_into": Binding(StepIntoRequest, step_into),
    "step_out": Binding(StepOutRequest, step_out),
    "status": Binding(StatusRequest, status),
    "output": Binding(OutputRequest, output),
    "terminate": Binding(TerminateRequest, terminate),
    "terminate_session": Binding(TerminateSessionRequest, terminate_session),
    "list_sessions": Binding(ListSessionsRequest, list_sessions),
    "select_session": Binding(SelectSessionRequest, select_session),
}
