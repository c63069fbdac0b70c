# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.diagnostics must define. mypy holds each handler to its stub."""

from collections.abc import Awaitable, Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.diagnostics import DiagnoseProcessRequest, DiagnoseProcessResult
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import diagnostics as handlers

diagnose_process: Callable[[DiagnoseProcessRequest, Call], Awaitable[DiagnoseProcessResult]] = handlers.diagnose_process

BINDINGS = {
    "diagnose_process": Binding(DiagnoseProcessRequest, diagnose_process),
}
