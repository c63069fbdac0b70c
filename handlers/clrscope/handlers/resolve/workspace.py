"""The workspace, and paths as they are shown within it."""

import os
from collections.abc import Sequence
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder, list_folder, rests_on_unknown
from clrscope.handlers.metadata.opening import ASSEMBLY_SUFFIXES
from clrscope.handlers.projects.solutions import SOLUTION_SUFFIXES
from clrscope.handlers.projects.workspace.index import Workspace, Workspaces
from clrscope.handlers.projects.workspace.walk import PROJECT_SUFFIXES
from clrscope.handlers.resolve.context import Context

_MAX_STAMPS_OF_A_CACHED_REPLY = 200


def open_workspace(context: Context, places: Sequence[Path] | None = None) -> Workspace:
    """By default the server's own. A place is a folder, a solution or a project."""
    if places is None:
        places = context.services.options.workspace_places
        if missing := next((each for each in places if not (is_folder(each) or is_file(each))), None):
            advice = "Start the server with --workspace or CLRSCOPE_WORKSPACE set to the repository's folder."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, f"The workspace {missing} does not exist.", suggestion=advice)
    workspace = context.services.get(Workspaces).get(places, context.monitor, fresh=context.is_fresh)
    if len(workspace.watch.stamps) > _MAX_STAMPS_OF_A_CACHED_REPLY:
        rests_on_unknown()  # Each reply would hold a copy of every stamp.
    return workspace


def project_named(name: str, context: Context) -> Path | None:
    """One of the workspace's projects, or its build if the name is that of the file."""
    named = []
    for project in open_workspace(context).projects:
        if name.lower() in (project.name.lower(), project.path.name.lower(), Path(project.file_name).stem.lower()):
            named.append(project.path)
        elif project.build and name.lower() == project.file_name.lower():
            named.append(project.build.path)
    if len(named) > 1:
        message = f"{len(named)} projects are named {name}. Pass one of the candidates."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"candidates": list(map(str, named))})
    return next(iter(named), None)


def holds_projects(path: Path, context: Context) -> bool:
    """Whether it is a solution, a project or a folder of sources, as opposed to an assembly or a folder of them."""
    sources = (*SOLUTION_SUFFIXES, *PROJECT_SUFFIXES)
    if not is_folder(path):
        return path.name.lower().endswith(sources)
    names = [each.name.lower() for each in list_folder(path)]
    if any(name.endswith(sources) for name in names):
        return True
    return not any(name.endswith(ASSEMBLY_SUFFIXES) for name in names) and bool(
        open_workspace(context, [path]).projects
    )


def shown_path(path: Path | str, context: Context) -> str:
    """Relative to the workspace, with `/`, if it lies inside. Every path argument takes it back."""
    text, root = str(path), context.workspace_prefix
    if text.startswith(root):
        return text.removeprefix(root).replace(os.sep, "/")
    return "." if text + os.sep == root else text


def nothing_built(workspace: Workspace) -> ToolError:
    if not workspace.projects:
        return no_project(workspace, ErrorCode.ASSEMBLY_NOT_FOUND)
    message = f"{workspace.places[0]} has no build that can be read."
    return ToolError(ErrorCode.ASSEMBLY_NOT_FOUND, message, suggestion="Run `dotnet build`.", alternative_tools=[])


def no_project(workspace: Workspace, code: ErrorCode) -> ToolError:
    places = ", ".join(map(str, workspace.places))
    message = " ".join([f"No .NET project was found in {places}.", *list(workspace.problems.values())[:1]])
    advice = "Pass a path, or start the server with --workspace set to the repository."
    return ToolError(code, message, suggestion=advice, alternative_tools=[])
