"""Turns what `launch` was given into a checked program. Everything here blocks."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.start.building import build_project, is_buildable, require_dotnet
from clrscope.handlers.debug.start.kinds import Launch
from clrscope.handlers.debug.start.old_code import old_code_warning, restart_remedy
from clrscope.handlers.debug.start.profiles import LaunchProfile, read_profile, variable_text
from clrscope.handlers.debug.start.testing.runners import launch_of_test
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.programs import PASS_A_PROGRAM, assembly_of, project_above
from clrscope.handlers.resolve.projects import is_project
from clrscope.handlers.types.library import Library


@dataclass(frozen=True)
class LaunchOptions:
    program: Path
    args: Sequence[str] | None = None
    cwd: Path | None = None
    env: Mapping[str, object] | None = None
    profile: str | None = None
    stop_at_entry: bool = False
    stdin: str | None = None
    test: str | None = None
    built: Path | None = None
    """What an earlier build of the project wrote, to be run as it is."""


def prepare_launch(request: LaunchOptions, services: Services, monitor: Monitor, *, build: bool = False) -> Launch:
    """A project is always built. With `build`, so is the project that a given program came from."""
    given = request.program
    profile = read_profile(given, request.profile) if request.profile else LaunchProfile()
    args = profile.args if request.args is None else request.args
    env = profile.env | {name: variable_text(value) for name, value in (request.env or {}).items()}
    _check_texts(args, env)
    _check_folder(request.cwd)
    program = request.built or (build_project(given, services, monitor) if is_buildable(given) else given)
    if build and not is_buildable(given):
        build_project(project_above(given), services, monitor, output=given.parent)
    cwd = request.cwd or profile.cwd(program) or (program if request.test else given).parent
    _check_folder(cwd)
    remedy = restart_remedy(is_just_built=build or (is_buildable(given) and not request.built))
    source = given if is_buildable(given) and not is_project(given) else None
    warning = old_code_warning(assembly_of(program), Context(services, monitor), remedy, source)
    notes = [warning] if warning else []
    launch = Launch(program, cwd, args, env, request.stop_at_entry, stdin=request.stdin, notes=notes)
    if not request.test:
        return replace(launch, assembly=_main_assembly(program, services))
    try:
        return launch_of_test(launch, request.test, services)
    except ToolError as error:
        if warning and error.code == ErrorCode.TEST_NOT_FOUND:
            error.message += " Its sources have changed since. Pass the project as program, to build it."
        raise


def _check_folder(folder: Path | None) -> None:
    if folder and not is_folder(folder):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"The working folder {folder} does not exist.")


def _check_texts(args: Sequence[str], env: Mapping[str, str]) -> None:
    for text in (*args, *env, *env.values()):
        if "\0" in text:
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{json.dumps(text)[:80]} holds a NUL, which cannot be passed.")
    for name in env:
        if not name or "=" in name:
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"'{name[:80]}' cannot name an environment variable.")


def _main_assembly(program: Path, services: Services) -> Path:
    is_dll = program.suffix.lower() == ".dll"
    assembly = assembly_of(program)
    if not is_dll and not is_file(assembly):
        message = f"{program} is not a .NET program that can be debugged: there is no {assembly.name} beside it."
        advice = f"{PASS_A_PROGRAM} Single-file, native AOT and .NET Framework programs are not supported."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion=advice)
    if not is_dll and not os.access(program, os.X_OK):
        raise ToolError(ErrorCode.INVALID_PROGRAM, f"{program} is not executable.", suggestion=f"Pass {assembly}.")
    services.get(Library).scope(assembly)  # Says what the file is, if it is no assembly.
    if not is_file(settings := assembly.with_suffix(".runtimeconfig.json")):
        message = f"{assembly.name} is a library, or an incomplete copy: there is no {settings.name} beside it."
        advice = f"{PASS_A_PROGRAM} To run one method of a library, use invoke. To run a test, pass test."
        raise ToolError(ErrorCode.INVALID_PROGRAM, message, suggestion=advice)
    if is_dll:
        require_dotnet()
    return assembly
