# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.debug_breakpoints must define. mypy holds each handler to its stub."""

from collections.abc import Awaitable, Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.debug_breakpoints import (
    BreakpointList,
    ListBreakpointsRequest,
    RemoveBreakpointRequest,
    SetBreakpointRequest,
    SetBreakpointResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import debug_breakpoints as handlers

set_breakpoint: Callable[[SetBreakpointRequest, Call], Awaitable[SetBreakpointResult]] = handlers.set_breakpoint
remove_breakpoint: Callable[[RemoveBreakpointRequest, Call], Awaitable[BreakpointList]] = handlers.remove_breakpoint
list_breakpoints: Callable[[ListBreakpointsRequest, Call], Awaitable[BreakpointList]] = handlers.list_breakpoints

BINDINGS = {
    "set_breakpoint": Binding(SetBreakpointRequest, set_breakpoint),
    "remove_breakpoint": Binding(RemoveBreakpointRequest, remove_breakpoint),
    "list_breakpoints": Binding(ListBreakpointsRequest, list_breakpoints),
}
