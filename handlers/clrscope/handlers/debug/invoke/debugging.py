"""Runs the host under the debugger."""

from pathlib import Path

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.invoke.host_command import host_command
from clrscope.handlers.debug.invoke.plan import Plan
from clrscope.handlers.debug.program.code import is_optimised
from clrscope.handlers.debug.start.kinds import Launch
from clrscope.handlers.debug.start.scratch import Scratch
from clrscope.handlers.metadata.typesigs import without_ref
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.members import MethodDef

_MAX_OVERLOADS = 30


def host_launch(plan: Plan, cwd: Path, services: Services, monitor: Monitor) -> Launch:
    """Blocks."""
    dotnet, *args = host_command(plan, services.get(Scratch).new_folder(), services.get(Programs), monitor)
    return Launch(Path(dotnet), cwd, args, assembly=plan.assembly.path, is_host=True)


def own_breakpoints(plan: Plan, *, at_entry: bool) -> list[BreakpointSpec]:
    """Blocks. The host catches what the method throws, so only a breakpoint stops at the throw."""
    entries = [BreakpointSpec(symbol=_symbol(each)) for each in plan.methods[:_MAX_OVERLOADS]] if at_entry else []
    return entries if is_optimised(plan.assembly) else [*entries, BreakpointSpec(exception="user-unhandled")]


def _symbol(method: MethodDef) -> str:
    declared = method.assembly.method_at(method.row)  # Without a derived class's type arguments.
    parameters = (f"{each.ref_kind} {type_text(without_ref(each.type))}".strip() for each in declared.parameters)
    return f"{declared.declaring_type.name.full}.{declared.name.rpartition('.')[2]}({', '.join(parameters)})"
