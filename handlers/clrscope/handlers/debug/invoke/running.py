"""Runs the host to its end, and reads what it reported."""

import json
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.debug.invoke.host_command import host_command
from clrscope.handlers.debug.invoke.plan import Plan, key_of
from clrscope.handlers.toolchain.processes import Finished, Programs, dotnet_variables
from clrscope.handlers.types.members import MethodDef


@dataclass
class Run:
    finished: Finished
    method: MethodDef | None = None
    """The overload that the host chose."""
    logs: list[dict[str, Any]] = field(default_factory=list)
    log_count: int = 0
    """Can exceed the logs that were kept."""
    outcome: dict[str, Any] | None = None
    """None if the process ended or was ended first. Program.cs has the keys."""


def run_plan(plan: Plan, cwd: Path, seconds: float, programs: Programs, monitor: Monitor) -> Run:
    with tempfile.TemporaryDirectory(prefix="clrscope-invoke-", ignore_cleanup_errors=True) as name:
        command, report = host_command(plan, Path(name), programs, monitor), Path(name, "report.jsonl")
        variables = dotnet_variables(Path(command[0]))
        try:
            run = Run(programs.run([*command, report], seconds=seconds, monitor=monitor, cwd=cwd, env=variables))
        except OSError as error:
            raise ToolError(ErrorCode.HOST_FAILED, f"{command[0]} could not be started: {error}") from error
        for line in report.read_bytes().splitlines() if is_file(report) else ():
            with suppress(ValueError):  # The last line is torn if the process was killed.
                _apply(run, plan, *json.loads(line))
    return run


def _apply(run: Run, plan: Plan, kind: str, value: Any) -> None:
    if kind == "chosen":
        run.method = next(each for each in plan.methods if key_of(each) == value)
    elif kind == "log":
        run.logs.append(value)
        run.log_count += 1
    elif kind == "logCount":
        run.log_count = value
    else:
        run.outcome = value
