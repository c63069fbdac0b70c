"""The program or project that is to be run, and the project that a built program came from."""

import os
from itertools import chain
from pathlib import Path

from clrscope.generated.errors import ErrorCode
from clrscope.handlers.base.errors import ToolError, nearest
from clrscope.handlers.base.files import absolute, is_file, is_folder, list_folder
from clrscope.handlers.projects.workspace.owners import projects_beside
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.paths import given_path
from clrscope.handlers.resolve.projects import PROJECT_SUFFIXES, is_project, is_solution

PASS_A_PROGRAM = "Pass an application's .dll or apphost, or its project file."


def locate_program(text: str, context: Context) -> Path:
    """A file, or the one project of a folder."""
    path = given_path(text, context)
    if is_file(path):
        if is_solution(path):
            raise ToolError(ErrorCode.INVALID_PROGRAM, f"{path} is a solution.", suggestion=PASS_A_PROGRAM)
        return path
    if not is_folder(path):
        similar = [str(path.parent / name) for name in nearest(path.name, (p.name for p in list_folder(path.parent)))]
        params = {"similarFiles": similar} if similar else None
        raise ToolError(ErrorCode.PROGRAM_NOT_FOUND, f"There is no file at {path}.", recommended_params=params)
    projects = projects_in(path)
    if len(projects) != 1:
        raise ToolError(
            ErrorCode.PROGRAM_NOT_FOUND,
            f"{path} is a folder with {len(projects)} project files.",
            suggestion=PASS_A_PROGRAM,
            recommended_params={"candidates": list(map(str, projects))} if projects else None,
        )
    return projects[0]


def project_given(text: str, context: Context) -> Path | None:
    """The project, if the text names one or its folder."""
    path = given_path(text, context)
    projects = projects_in(path) if is_folder(path) else [path] if is_file(path) and is_project(path) else []
    return projects[0] if len(projects) == 1 else None


def projects_in(folder: Path) -> list[Path]:
    return [path for path in list_folder(folder) if path.suffix.lower() in PROJECT_SUFFIXES]


def project_above(program: Path) -> Path:
    """The project that a built file came from."""
    # In an artifacts layout the project is not above it.
    for projects in chain([projects_beside(program.parent)], map(projects_in, program.parents)):
        named = [each for each in projects if each.stem in (program.stem, program.name)]
        if named or len(projects) == 1:
            return (named or projects)[0]
    message = f"There is no project file above {program}, so it cannot be rebuilt."
    raise ToolError(ErrorCode.PROGRAM_NOT_FOUND, message, suggestion="Build it yourself, or launch its project.")


def assembly_of(program: Path) -> Path:
    """Of a .dll, an apphost or a link to one."""
    return program if program.suffix.lower() == ".dll" else assembly_beside(absolute(os.path.realpath(program)))


def assembly_beside(executable: Path) -> Path:
    """Where the .dll of an apphost would be."""
    stem = executable.stem if executable.suffix.lower() == ".exe" else executable.name
    return executable.with_name(f"{stem}.dll")
