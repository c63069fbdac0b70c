"""Handlers of specs/tools/debug_inspection.yaml."""

import json
from dataclasses import dataclass

from clrscope.generated.models.debug_inspection import (
    DebugScope,
    DebugThread,
    EvaluatedValue,
    EvaluatedValues,
    EvaluateRequest,
    EvaluationOutcome,
    EvaluationThrow,
    ScopesRequest,
    ScopesResult,
    SetVariableRequest,
    StackTraceRequest,
    StackTraceResult,
    ThreadsRequest,
    ThreadsResult,
    VariablesRequest,
    VariablesResult,
)
from clrscope.generated.models.shared import ThrownException
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.expressions import evaluation
from clrscope.handlers.debug.expressions.runner import ProgramRunner
from clrscope.handlers.debug.expressions.thrown import ThrownError
from clrscope.handlers.debug.stops.awaiters import logical_stack, variables_of
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.values.objects import Value
from clrscope.handlers.debug.values.presenter import Children, Presenter
from clrscope.handlers.present.stop_reports import (
    fitting,
    frame_shape,
    location_shape,
    session_of,
    variable_shape,
)

_EVALUATED_STRING_CHARS = 10_000
_MAX_EXPRESSIONS = 50
_PAGE_COST = 1_000
_MAX_THREADS = 200


@dataclass(frozen=True)
class _Locals:
    frame: Frame


async def _evaluated(stop: Stop, expression: str, value: Value, chars: int) -> EvaluatedValue:
    presenter = Presenter(stop.reader, string_chars=chars, runner=ProgramRunner(stop))
    shown = variable_shape(stop, await presenter.show_fully(value))
    kind = value.name or shown.type
    return EvaluatedValue(
        expression=expression, type=kind, value=shown.value, variables_reference=shown.variables_reference
    )


async def _live_frame(stop: Stop, frame_id: int | None) -> Frame:
    frame = await stop.frame(frame_id)
    if frame.awaiter:
        message = f"{frame.function} is awaiting, so no thread can run code in it."
        raise ToolError(ErrorCode.EVALUATION_FAILED, message, suggestion="Read it with variables and this frameId.")
    return frame


async def evaluate(request: EvaluateRequest, call: Call) -> EvaluatedValue | EvaluationThrow | EvaluatedValues:
    if not (request.expression or request.expressions):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give expression or expressions.")
    if len(request.expressions or ()) > _MAX_EXPRESSIONS:
        message = f"One call takes at most {_MAX_EXPRESSIONS} expressions."
        raise ToolError(ErrorCode.LIMIT_EXCEEDED, message, suggestion="Split them over several calls.")
    async with session_of(call).stopped() as stop:
        frame = await _live_frame(stop, request.frame_id)
        if not request.expressions:
            return await _answer(stop, frame, request.expression or "", _EVALUATED_STRING_CHARS)
        expressions = [*filter(None, [request.expression]), *request.expressions]
        chars = _EVALUATED_STRING_CHARS // len(expressions)
        return EvaluatedValues(results=[await _outcome(stop, frame, each, chars) for each in expressions])


async def _answer(stop: Stop, frame: Frame, expression: str, chars: int) -> EvaluatedValue | EvaluationThrow:
    try:
        return await _evaluated(stop, expression, await evaluation.evaluate(stop, frame, expression), chars)
    except ThrownError as thrown:
        return EvaluationThrow(expression=expression, threw=ThrownException(type=thrown.type, message=thrown.message))


async def _outcome(stop: Stop, frame: Frame, expression: str, chars: int) -> EvaluationOutcome:
    try:
        answer = await _answer(stop, frame, expression, chars)
    except ToolError as error:
        if error.code not in (ErrorCode.EVALUATION_FAILED, ErrorCode.UNSUPPORTED_EXPRESSION):
            raise
        return EvaluationOutcome(expression=expression, error=f"{error.message} {error.suggestion or ''}".strip())
    if isinstance(answer, EvaluationThrow):
        return EvaluationOutcome(expression=expression, threw=answer.threw)
    reference = answer.variables_reference or None
    return EvaluationOutcome(expression=expression, type=answer.type, value=answer.value, variables_reference=reference)


async def set_variable(request: SetVariableRequest, call: Call) -> EvaluatedValue:
    expression = request.value if isinstance(request.value, str) else json.dumps(request.value)
    async with session_of(call).stopped() as stop:
        value = await evaluation.assign(stop, await _live_frame(stop, request.frame_id), request.name, expression)
        return await _evaluated(stop, request.name, value, _EVALUATED_STRING_CHARS)


async def variables(request: VariablesRequest, call: Call) -> VariablesResult:
    async with session_of(call).stopped() as stop:
        page = await _children(stop, request)
        shapes = [variable_shape(stop, each) for each in page.shown]
    shapes = shapes[: fitting(shapes, call.page_budget)]
    end = request.start + len(shapes)
    return VariablesResult(variables=shapes, total=page.total, next_start=end if shapes and end < page.total else None)


async def _children(stop: Stop, request: VariablesRequest) -> Children:
    presenter = Presenter(stop.reader, _PAGE_COST, runner=ProgramRunner(stop))
    parent: object = None
    if request.variables_reference is not None:
        parent = stop.thing(request.variables_reference, (Value, _Locals), "variablesReference")
    if isinstance(parent, Value):
        if request.run_getters:
            stop.forget_values()
        return await presenter.children(parent, request.start, request.count, run_getters=request.run_getters)
    values = await variables_of(
        stop, parent.frame if isinstance(parent, _Locals) else await stop.frame(request.frame_id)
    )
    return Children([await presenter.show(each) for each in values[request.start :][: request.count]], len(values))


async def scopes(request: ScopesRequest, call: Call) -> ScopesResult:
    async with session_of(call).stopped() as stop:
        reference = stop.id_of(_Locals(await stop.frame(request.frame_id)))
        return ScopesResult(scopes=[DebugScope(name="Locals", variables_reference=reference)])


async def stack_trace(request: StackTraceRequest, call: Call) -> StackTraceResult:
    session = session_of(call)
    async with session.stopped() as stop:
        thread_id = await session.require_run().checked_thread(request.thread_id) if request.thread_id else None
        frames, note = (
            (await stop.frames(thread_id), None) if request.physical else await logical_stack(stop, thread_id)
        )
        shapes = [await frame_shape(stop, frame) for frame in frames[: request.depth or None]]
    shapes = shapes[: fitting(shapes, call.page_budget)]
    return StackTraceResult(thread_id=thread_id or stop.thread_id, frames=shapes, total_frames=len(frames), note=note)


async def threads(request: ThreadsRequest, call: Call) -> ThreadsResult:
    run = session_of(call).require_run()
    shapes = []
    async with run.lock:
        stop, names = run.stop, await run.threads()
        for thread_id, name in list(names.items())[:_MAX_THREADS]:
            shape = DebugThread(thread_id=thread_id, name=name, current=bool(stop and stop.thread_id == thread_id))
            with falling_back(RefusedError):  # A thread that has not started has no stack.
                shape.location = await location_shape(stop, await stop.user_frame(thread_id)) if stop else None
            shapes.append(shape)
    return ThreadsResult(threads=shapes[: fitting(shapes, call.page_budget)], total=len(names))
