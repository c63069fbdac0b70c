"""Turns what `launch_watch` was given into a checked `dotnet watch` command. Everything here blocks."""

import json
from collections.abc import Sequence
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.start.building import build_errors, require_dotnet
from clrscope.handlers.debug.start.holding import Command, Hold
from clrscope.handlers.debug.start.profiles import read_profile
from clrscope.handlers.debug.start.scratch import Scratch
from clrscope.handlers.projects.monikers import newest_framework
from clrscope.handlers.resolve.projects import is_project
from clrscope.handlers.toolchain.csharp import require_sdk
from clrscope.handlers.toolchain.netcoredbg import require_netcoredbg
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

_EVALUATION_SECONDS = 120
_QUIET_SWITCHES = ("-q", "--quiet")
_SUPPRESSED = ("EMOJIS", "LAUNCH_BROWSER", "BROWSER_REFRESH")


def prepare_watch(
    project: Path, profile: str | None, args: Sequence[str], services: Services, monitor: Monitor
) -> Command:
    if not is_project(project):
        advice = "Pass a project file or its folder, or use launch for a built program."
        raise ToolError(ErrorCode.INVALID_PROGRAM, f"{project} is not a project.", suggestion=advice)
    if any("\0" in each for each in args):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "args holds a NUL, which cannot be passed.")
    own_args = args[: args.index("--")] if "--" in args else args
    if any(each in _QUIET_SWITCHES for each in own_args):
        message = "--quiet hides the messages by which the session follows dotnet watch."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Leave it out, or put it after -- for the app.")
    switches = ["--launch-profile", read_profile(project, profile).env["DOTNET_LAUNCH_PROFILE"]] if profile else []
    require_sdk()
    dotnet, programs = require_dotnet(with_sdk=True), services.get(Programs)
    require_netcoredbg(monitor)
    name, framework = _evaluate(dotnet, project, programs, monitor)
    if framework and not any(each.partition("=")[0] in ("-f", "--framework") for each in own_args):
        switches += ["--framework", framework]
    hold = Hold(services.get(Scratch).new_folder())
    quiet = {f"DOTNET_WATCH_SUPPRESS_{each}": "1" for each in _SUPPRESSED}
    env = hold.hooked(dotnet_variables(dotnet) | quiet, services, monitor, app=name)
    # Never hot reload: with a debugger attached, SDK 10 refuses the edit and runs the old code on.
    watch = [str(dotnet), "watch", "--non-interactive", "--no-hot-reload", "--project", str(project)]
    # PublishTrimmed and PublishAot switch startup hooks off, also in a debug build.
    run = ["run", "--property:StartupHookSupport=true", *switches, *args]
    return Command([*watch, *run], project.parent, env, hold)


def _evaluate(dotnet: Path, project: Path, programs: Programs, monitor: Monitor) -> tuple[str, str | None]:
    """The assembly's name, and the framework to run if the project has several."""
    asked = "-getProperty:AssemblyName,OutputType,TargetFramework,TargetFrameworks"
    finished = programs.run(
        [dotnet, "msbuild", project, asked],
        seconds=_EVALUATION_SECONDS,
        monitor=monitor,
        cwd=project.parent,
        env=dotnet_variables(dotnet),
    )
    try:
        found = json.JSONDecoder().raw_decode(finished.stdout, finished.stdout.index("{"))[0]["Properties"]
    except (ValueError, LookupError):
        printed = f"{finished.stdout}\n{finished.stderr}".strip()
        errors = build_errors(printed)[:20] or [printed[-2_000:] or "MSBuild did not finish."]
        message = f"{project.name} cannot be loaded: {errors[0]}"
        raise ToolError(ErrorCode.BUILD_FAILED, message, details={"errors": errors}) from None
    if found["OutputType"].lower() == "library" and found["TargetFramework"]:
        advice = "Pass the application that uses it; edits to the library restart that too."
        raise ToolError(ErrorCode.INVALID_PROGRAM, f"{project.name} builds a library.", suggestion=advice)
    framework = None if found["TargetFramework"] else newest_framework(found["TargetFrameworks"])
    return found["AssemblyName"] or project.stem, framework
