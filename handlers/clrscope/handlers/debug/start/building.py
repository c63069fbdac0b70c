"""Builds a project for debugging. Everything here blocks."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.projects.monikers import newest_framework
from clrscope.handlers.toolchain.dotnet import find_dotnet
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

_BUILD_SECONDS = 600
_MAX_ERRORS = 20
_ERROR = re.compile(r"(?:^|: )error(?: \w+)? ?: ")


def require_dotnet(*, with_sdk: bool = False) -> Path:
    if dotnet := find_dotnet(with_sdk=with_sdk):
        return dotnet
    raise ToolError(
        ErrorCode.DEBUGGER_FAILED,
        f"No .NET {'SDK' if with_sdk else 'runtime'} was found.",
        suggestion="Install it and put dotnet on the PATH, or name its folder in CLRSCOPE_DOTNET_ROOT.",
    )


def build_errors(output: str) -> list[str]:
    """MSBuild's error lines, once each, without the project name that it appends."""
    lines = (line.strip() for line in output.splitlines() if _ERROR.search(line))
    return list(dict.fromkeys(re.sub(r" \[[^\[\]]*proj[^\[\]]*\]$", "", line)[:1000] for line in lines))


def build_project(project: Path, services: Services, monitor: Monitor, output: Path | None = None) -> Path:
    """The assembly that it wrote. `output` is the folder of an earlier build, whose configuration is kept."""
    monitor.report(0, None, f"Building {project.name}")
    folders = output.relative_to(project.parent).parts if output else ()
    switches = [f"-p:Configuration={folders[1]}"] if len(folders) > 2 and folders[0] == "bin" else []
    built = _build(project, switches, services, monitor)
    if not built.get("TargetPath") and (framework := newest_framework(built.get("TargetFrameworks", ""))):
        built = _build(project, [*switches, f"-p:TargetFramework={framework}"], services, monitor)
    target = Path(built.get("TargetPath", ""))
    if not is_file(target):
        message = f"Building {project.name} did not name a program to run. This needs .NET SDK 8 or later."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion="Build it yourself and pass the .dll.")
    if output and not any(Path(*output.parts[: len(output.parts) - up]) == target.parent.parent for up in (1, 2)):
        message = f"{project.name} builds into {target.parent}, so the program in {output} would stay as it is."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion="Launch the project instead of the copy.")
    return target


def _build(project: Path, switches: Sequence[str], services: Services, monitor: Monitor) -> dict[str, str]:
    dotnet = require_dotnet(with_sdk=True)
    asked = ["-t:Build", "-getProperty:TargetPath,TargetFrameworks", "--disable-build-servers"]
    finished = services.get(Programs).run(
        [dotnet, "build", project, *asked, *switches],
        seconds=_BUILD_SECONDS,
        monitor=monitor,
        cwd=project.parent,
        env=dotnet_variables(dotnet),
    )
    if finished.exit_code is None:
        raise ToolError(ErrorCode.BUILD_FAILED, f"Building {project.name} took more than {_BUILD_SECONDS} s.")
    if finished.exit_code:
        printed = f"{finished.stdout}\n{finished.stderr}"
        errors = build_errors(printed) or [printed.strip()[-2000:]]
        message = f"{project.name} did not build: {errors[0]}"
        details = {"errors": errors[:_MAX_ERRORS], "errorCount": len(errors)}
        raise ToolError(ErrorCode.BUILD_FAILED, message, details=details)
    try:
        return dict(json.JSONDecoder().raw_decode(finished.stdout, finished.stdout.index("{"))[0]["Properties"])
    except (ValueError, LookupError):
        return {}
