# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.watch must define. mypy holds each handler to its stub."""

from collections.abc import Awaitable, Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.shared import EndedSession, StopReport
from clrscope.generated.models.watch import LaunchWatchRequest, StopWatchRequest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import watch as handlers

launch_watch: Callable[[LaunchWatchRequest, Call], Awaitable[StopReport]] = handlers.launch_watch
stop_watch: Callable[[StopWatchRequest, Call], Awaitable[EndedSession]] = handlers.stop_watch

BINDINGS = {
    "launch_watch": Binding(LaunchWatchRequest, launch_watch),
    "stop_watch": Binding(StopWatchRequest, stop_watch),
}
