"""Prepares a launch whose program has probes. Everything here blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.builds import ProbeBuilds, ProbedProgram, source_stamps
from clrscope.handlers.debug.start.building import is_buildable
from clrscope.handlers.debug.start.kinds import Launch
from clrscope.handlers.debug.start.launching import LaunchOptions, prepare_launch
from clrscope.handlers.resolve.programs import project_above


@dataclass(frozen=True, kw_only=True)
class ProbedLaunch(Launch):
    probed: ProbedProgram


def prepare_probed(
    options: LaunchOptions, specs: Sequence[BreakpointSpec], last: Launch | None, services: Services, monitor: Monitor
) -> ProbedLaunch | None:
    """None if the ordinary build will do. That of `last` is run again if it is current and has every probe."""
    wanted = [each for each in specs if each.compiled]
    given, is_built = options.program, not is_buildable(options.program)
    if not wanted:
        return None
    if isinstance(last, ProbedLaunch) and _serves(last.probed, wanted):
        probed = last.probed
    else:
        project, output = (_project_of(given), given.parent) if is_built else (given, None)
        probed = services.get(ProbeBuilds).build(project, output, wanted, monitor)
    built = probed.assembly.with_name(given.name) if is_built else probed.assembly
    launch = prepare_launch(replace(options, built=built), services, monitor)
    return ProbedLaunch(**{each.name: getattr(launch, each.name) for each in fields(launch)}, probed=probed)


def _serves(probed: ProbedProgram, wanted: Sequence[BreakpointSpec]) -> bool:
    return all(each in probed.plan.placements for each in wanted) and probed.stamps == source_stamps(probed.project)


def _project_of(program: Path) -> Path:
    try:
        return project_above(program)
    except ToolError:
        message = f"A compiled breakpoint needs the project of {program}, and there is no project file above it."
        advice = "Launch its project, or leave out compiled."
        raise ToolError(ErrorCode.PROGRAM_NOT_FOUND, message, suggestion=advice) from None
