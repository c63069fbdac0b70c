# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.api_diff must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.api_diff import CompareApiSurfaceRequest, CompareApiSurfaceResult
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import api_diff as handlers

compare_api_surface: Callable[[CompareApiSurfaceRequest, Call], CompareApiSurfaceResult] = handlers.compare_api_surface

BINDINGS = {
    "compare_api_surface": Binding(CompareApiSurfaceRequest, compare_api_surface),
}
