# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.options must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.options import GetRuntimeOptionsRequest, Options, UpdateRuntimeOptionsRequest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import options as handlers

get_runtime_options: Callable[[GetRuntimeOptionsRequest, Call], Options] = handlers.get_runtime_options
update_runtime_options: Callable[[UpdateRuntimeOptionsRequest, Call], Options] = handlers.update_runtime_options

BINDINGS = {
    "get_runtime_options": Binding(GetRuntimeOptionsRequest, get_runtime_options),
    "update_runtime_options": Binding(UpdateRuntimeOptionsRequest, update_runtime_options),
}
