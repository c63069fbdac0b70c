"""Handlers of specs/tools/invoke.yaml."""

from pathlib import Path

import anyio

from clrscope.generated.models.invoke import InvokeOutcome, InvokeRequest
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.debug.invoke.plan import CannotCallError, Plan, Wanted, plan_call
from clrscope.handlers.debug.invoke.running import run_plan
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.tools.support.call import Call
from clrscope.handlers.tools.support.invoke_shapes import ran, refused
from clrscope.handlers.tools.support.locating import locate, locate_assembly
from clrscope.handlers.tools.support.targets import open_scope
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.lookup import find_type

_DEFAULT_TIMEOUT_MS = 30_000


async def invoke(request: InvokeRequest, call: Call) -> InvokeOutcome:
    return await anyio.to_thread.run_sync(_run, request, call, abandon_on_cancel=True)


def _run(request: InvokeRequest, call: Call) -> InvokeOutcome:
    wanted = Wanted(request.type, request.method, request.args or [], request.ctor_args or [], request.parameter_types)
    assembly = _runnable(request.assembly, call)
    definition = find_type(assembly, request.type)
    try:
        plan = plan_call(assembly, definition, wanted)
    except CannotCallError as error:
        return refused(definition, wanted, error)
    timeout_ms = request.timeout_ms or _DEFAULT_TIMEOUT_MS
    cwd = _working_folder(request, plan, call)
    return ran(
        plan, wanted, run_plan(plan, cwd, timeout_ms / 1000, call.services.get(Programs), call.monitor), timeout_ms
    )


def _runnable(text: str, call: Call) -> Assembly:
    assembly = open_scope(call, locate_assembly(text, call)).primary
    if assembly.is_reference_assembly:
        problem = "is a reference assembly, which has no code"
    elif not is_file(assembly.path):
        problem = "lies inside a single-file app, from which it cannot be loaded"
    else:
        return assembly
    raise ToolError(ErrorCode.INVALID_ASSEMBLY, f"{assembly.path} {problem}.", suggestion="Pass the .dll under bin/.")


def _working_folder(request: InvokeRequest, plan: Plan, call: Call) -> Path:
    folder = locate(request.cwd, call) if request.cwd else plan.assembly.path.parent
    if folder is None or not is_folder(folder):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"cwd is not a folder: {request.cwd}")
    return folder
