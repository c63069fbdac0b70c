# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.calls must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.calls import CallDiagram, GetMethodCallsRequest, MethodCalls
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import calls as handlers

get_method_calls: Callable[[GetMethodCallsRequest, Call], MethodCalls | CallDiagram] = handlers.get_method_calls

BINDINGS = {
    "get_method_calls": Binding(GetMethodCallsRequest, get_method_calls),
}
