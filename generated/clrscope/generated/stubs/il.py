# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.il must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.il import GetMethodIlRequest, GetMethodIlResult
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import il as handlers

get_method_il: Callable[[GetMethodIlRequest, Call], GetMethodIlResult] = handlers.get_method_il

BINDINGS = {
    "get_method_il": Binding(GetMethodIlRequest, get_method_il),
}
