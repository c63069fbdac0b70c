# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.stack_traces must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.stack_traces import ExplainStackTraceRequest, ExplainStackTraceResult
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import stack_traces as handlers

explain_stack_trace: Callable[[ExplainStackTraceRequest, Call], ExplainStackTraceResult] = handlers.explain_stack_trace

BINDINGS = {
    "explain_stack_trace": Binding(ExplainStackTraceRequest, explain_stack_trace),
}
