"""Builds a project for debugging. Everything here blocks."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.start.scratch import Scratch
from clrscope.handlers.projects.monikers import newest_framework, parse_moniker
from clrscope.handlers.resolve.projects import is_project
from clrscope.handlers.toolchain.csharp import major_of, require_sdk
from clrscope.handlers.toolchain.dotnet import find_dotnet
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

_BUILD_SECONDS = 600
_MAX_ERRORS = 20
_FILE_APPS_MAJOR = 10
_LOCKED = re.compile(r"MSB302[17]\b")
_NOT_RESTORED = re.compile(r"NU1301|Microsoft\.DotNet\.ILCompiler|Microsoft\.NET\.ILLink")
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


def is_buildable(path: Path) -> bool:
    """A project, or the source of a file-based app."""
    return is_project(path) or path.suffix.lower() == ".cs"


def build_project(
    project: Path,
    services: Services,
    monitor: Monitor,
    output: Path | None = None,
    redirection: Mapping[str, str] | None = None,
) -> Path:
    """The assembly that it wrote. `output` is the folder of an earlier build, which is to be brought up to date.

    With `redirection`, properties that send the build elsewhere, `output` only says which build is meant.
    """
    monitor.report(0, None, f"Building {project.name}")
    framework, settings = _settings_behind(output, project) if output else (None, {})
    settings |= redirection or {}
    if not is_project(project):
        _require_file_apps(project)
        settings["StartupHookSupport"] = "true"  # Such an app is set up for native AOT, which switches hooks off.
    try:
        target = _build_target(project, settings, framework, services, monitor)
    except ToolError as error:
        remedy = None if output else _remedy(project, str(error.details), services)
        if remedy is None or (redirection and "OutDir" in remedy):
            raise
        log.fallbacks.info("Building again with %s after: %s", remedy, error.message)
        target = _build_target(project, settings | remedy, framework, services, monitor)
    if output and not redirection and target.parent.resolve() != output.resolve():
        message = f"{project.name} builds into {target.parent}, so the program in {output} would stay as it is."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion="Launch the project instead of the copy.")
    return target


def _require_file_apps(source: Path) -> None:
    if major_of(require_sdk()) < _FILE_APPS_MAJOR:
        message = f"Running {source.name} as a file-based app needs .NET SDK {_FILE_APPS_MAJOR} or later."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion="Pass its project instead.")


def _settings_behind(output: Path, project: Path) -> tuple[str | None, dict[str, str]]:
    """The framework and the properties that lead to `bin/[platform/]configuration/framework[/runtime]`.

    An artifacts layout has `bin/project/configuration[_framework][_runtime]`.
    """
    if output.is_relative_to(project.parent / "bin"):
        folders = list(output.relative_to(project.parent / "bin").parts)
    elif output.parts[-3:-1] == ("bin", project.stem):
        configuration, *rest = output.name.split("_")
        has_framework = bool(rest) and rest[0].startswith("net")
        runtime_setting = {"RuntimeIdentifier": rest[-1]} if len(rest) > has_framework else {}
        # The folder is in lower case, and a condition on it ignores case.
        return rest[0] if has_framework else None, {"Configuration": configuration.title(), **runtime_setting}
    else:
        return None, {}
    at = next(
        (index for index, name in enumerate(folders) if name.startswith("net") and parse_moniker(name)), len(folders)
    )
    settings = dict(zip(("Configuration", "Platform"), reversed(folders[:at]), strict=False))
    framework, runtime = (*folders[at:], "", "")[:2]
    return framework or None, settings | ({"RuntimeIdentifier": runtime} if "-" in runtime else {})


def _remedy(project: Path, errors: str, services: Services) -> dict[str, str] | None:
    if _LOCKED.search(errors):  # On Windows, the earlier build is running.
        # Below bin/, since programs and tests look for files in the folders above their own.
        inside = project.parent / "bin" if is_folder(project.parent / "bin") else None
        return {"OutDir": f"{services.get(Scratch).new_folder(inside)}{os.sep}"}
    if not is_project(project) and _NOT_RESTORED.search(errors):  # The packages for native AOT need a feed.
        return {"PublishAot": "false"}
    return None


def _build_target(
    project: Path, settings: dict[str, str], framework: str | None, services: Services, monitor: Monitor
) -> Path:
    built = _build(project, settings, services, monitor)
    if not built.get("TargetPath") and (chosen := framework or newest_framework(built.get("TargetFrameworks", ""))):
        built = _build(project, settings | {"TargetFramework": chosen}, services, monitor)
    target = Path(built.get("TargetPath", ""))
    if not is_file(target):
        message = f"Building {project.name} did not name a program to run. This needs .NET SDK 8 or later."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion="Build it yourself and pass the .dll.")
    return target


def _build(project: Path, settings: dict[str, str], services: Services, monitor: Monitor) -> dict[str, str]:
    dotnet = require_dotnet(with_sdk=True)
    asked = ["-t:Build", "-getProperty:TargetPath,TargetFrameworks", "--disable-build-servers"]
    # A locked file is otherwise tried for ten seconds.
    switches = [f"-p:{name}={_escaped(value)}" for name, value in {"CopyRetryCount": "1", **settings}.items()]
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


def _escaped(value: str) -> str:
    return re.sub(r"[%;,$@]", lambda match: f"%{ord(match[0]):02X}", value)
