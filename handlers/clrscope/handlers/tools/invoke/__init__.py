"""Handlers of specs/tools/invoke.yaml."""

import asyncio
from dataclasses import replace
from pathlib import Path

import anyio

from clrscope.generated.models.invoke import InvokeOutcome, InvokeRequest
from clrscope.generated.models.shared import StopReport
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.calls.call import Call
from clrscope.handlers.debug.invoke.builds import Builds
from clrscope.handlers.debug.invoke.debugging import host_launch, own_breakpoints
from clrscope.handlers.debug.invoke.plan import CannotCallError, Plan, Wanted, plan_call
from clrscope.handlers.debug.invoke.running import run_plan
from clrscope.handlers.debug.session.registry import Sessions
from clrscope.handlers.debug.start.building import build_project
from clrscope.handlers.debug.start.kinds import Launch
from clrscope.handlers.debug.start.old_code import old_code_warning, restart_remedy
from clrscope.handlers.present.launch_reports import launcher_of
from clrscope.handlers.present.stop_reports import breakpoint_specs, stop_report
from clrscope.handlers.projects.feeds.store import store_folder
from clrscope.handlers.resolve.assemblies import locate_assembly, open_scope
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.paths import locate
from clrscope.handlers.resolve.programs import project_above, project_given
from clrscope.handlers.resolve.types import find_type
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.tools.invoke.shapes import ran, refused, still_building
from clrscope.handlers.types.assembly import Assembly

_DEFAULT_TIMEOUT_MS = 30_000


async def invoke(request: InvokeRequest, call: Call) -> InvokeOutcome | StopReport:
    if not request.debug and (request.breakpoints or request.stop_at_entry):
        message = "breakpoints and stopAtEntry need a debugger."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"debug": True})
    project = await asyncio.to_thread(project_given, request.assembly, call)
    built = await call.services.get(Builds).assembly_of(project, call.monitor) if project else request.assembly
    if built is None:
        return still_building(_wanted(request))
    plan = await asyncio.to_thread(_plan, str(built), request, call)
    if not isinstance(plan, Plan):
        plan.note = await asyncio.to_thread(_old_code_note, str(built), call)
        return plan
    cwd = _working_folder(request, plan, call)
    if request.debug:
        return await _debug(request, plan, project, cwd, call)
    # Not asyncio's few threads: calls that run for long must not starve the debugging sessions.
    return await anyio.to_thread.run_sync(_run, request, plan, cwd, call, abandon_on_cancel=True)


def _wanted(request: InvokeRequest) -> Wanted:
    return Wanted(request.type, request.method, request.args or [], request.ctor_args or [], request.parameter_types)


def _plan(path: str, request: InvokeRequest, call: Call) -> Plan | InvokeOutcome:
    assembly = _runnable(path, call)
    definition = find_type(assembly, request.type)
    try:
        return plan_call(assembly, definition, _wanted(request))
    except CannotCallError as error:
        return refused(definition, _wanted(request), error)


def _run(request: InvokeRequest, plan: Plan, cwd: Path, call: Call) -> InvokeOutcome:
    timeout_ms = request.timeout_ms or _DEFAULT_TIMEOUT_MS
    run = run_plan(plan, cwd, timeout_ms / 1000, call.services.get(Programs), call.monitor)
    outcome = ran(plan, _wanted(request), run, timeout_ms)
    outcome.note = _old_code_note(str(plan.assembly.path), call)
    return outcome


def _old_code_note(assembly: str, call: Call) -> str | None:
    return old_code_warning(locate_assembly(assembly, call), call, "Pass its project as assembly, to build it first.")


async def _debug(request: InvokeRequest, plan: Plan, project: Path | None, cwd: Path, call: Call) -> StopReport:
    sessions, path = call.services.get(Sessions), plan.assembly.path

    def prepare(last: Launch | None, rebuild: bool, monitor: Monitor) -> Launch:
        built = last.assembly if last and last.assembly else path
        if rebuild:
            built = build_project(
                project or project_above(path), call.services, monitor, None if project else path.parent
            )
        again = _plan(str(built), request, call) if last else plan
        if not isinstance(again, Plan):
            reason = again.error_details.reason if again.error_details else ""
            raise ToolError(
                ErrorCode.INVALID_PROGRAM, reason, suggestion="The assembly has changed. Call invoke again."
            )
        remedy = restart_remedy(is_just_built=rebuild or bool(project and not last))
        warning = old_code_warning(built, Context(call.services, monitor), remedy)
        return replace(host_launch(again, cwd, call.services, monitor), notes=[warning] if warning else [])

    given = breakpoint_specs(request.breakpoints)
    at_entry = not (given or sessions.pending) if request.stop_at_entry is None else request.stop_at_entry
    taken = {spec.target for spec in (*given, *(each.spec for each in sessions.pending))}
    own = await asyncio.to_thread(own_breakpoints, plan, at_entry=at_entry)
    breakpoints = [*given, *(spec for spec in own if spec.target not in taken)]
    async with sessions.opening(plan.methods[0].name, "invoke", str(path), request.session_id, breakpoints) as session:
        await launcher_of(session, prepare).restart(False, call.monitor)
    return await stop_report(session, request.timeout_ms, expects_stop=True)


def _runnable(text: str, call: Call) -> Assembly:
    assembly = open_scope(call, locate_assembly(text, call)).primary
    if assembly.path.is_relative_to(store_folder()):
        message = f"{text} is not restored, and nothing that clrscope fetches or unpacks itself is run."
        raise ToolError(ErrorCode.INVALID_ASSEMBLY, message, suggestion="Add the package to a project, and restore.")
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
