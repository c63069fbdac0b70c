# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.invoke must define. mypy holds each handler to its stub."""

from collections.abc import Awaitable, Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.invoke import InvokeOutcome, InvokeRequest
from clrscope.generated.models.shared import StopReport
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import invoke as handlers

invoke: Callable[[InvokeRequest, Call], Awaitable[InvokeOutcome | StopReport]] = handlers.invoke

BINDINGS = {
    "invoke": Binding(InvokeRequest, invoke),
}
