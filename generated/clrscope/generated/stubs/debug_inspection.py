# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.debug_inspection must define. mypy holds each handler to its stub."""

from collections.abc import Awaitable, Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.debug_inspection import (
    EvaluatedValue,
    EvaluatedValues,
    EvaluateRequest,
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
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import debug_inspection as handlers

evaluate: Callable[[EvaluateRequest, Call], Awaitable[EvaluatedValue | EvaluationThrow | EvaluatedValues]] = (
    handlers.evaluate
)
set_variable: Callable[[SetVariableRequest, Call], Awaitable[EvaluatedValue]] = handlers.set_variable
variables: Callable[[VariablesRequest, Call], Awaitable[VariablesResult]] = handlers.variables
scopes: Callable[[ScopesRequest, Call], Awaitable[ScopesResult]] = handlers.scopes
stack_trace: Callable[[StackTraceRequest, Call], Awaitable[StackTraceResult]] = handlers.stack_trace
threads: Callable[[ThreadsRequest, Call], Awaitable[ThreadsResult]] = handlers.threads

BINDINGS = {
    "evaluate": Binding(EvaluateRequest, evaluate),
    "set_variable": Binding(SetVariableRequest, set_variable),
    "variables": Binding(VariablesRequest, variables),
    "scopes": Binding(ScopesRequest, scopes),
    "stack_trace": Binding(StackTraceRequest, stack_trace),
    "threads": Binding(ThreadsRequest, threads),
}
