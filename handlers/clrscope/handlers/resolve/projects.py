"""The solution, project or assets file that an argument names, and the project's evaluation."""

from collections.abc import Callable
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import Watch, is_file, is_folder, list_folder
from clrscope.handlers.projects.assets import ASSETS_NAME
from clrscope.handlers.projects.msbuild.evaluator import EvaluatedProject, Evaluator
from clrscope.handlers.projects.msbuild.xml_reader import read_project_xml
from clrscope.handlers.projects.paths import written_path
from clrscope.handlers.projects.solutions import SOLUTION_SUFFIXES
from clrscope.handlers.projects.workspace.project import Project, usual_assets_places
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.paths import given_path, locate
from clrscope.handlers.resolve.workspace import no_project, open_workspace, project_named

PROJECT_SUFFIXES = (".csproj", ".fsproj", ".vbproj")
_MAX_CANDIDATES = 20


def is_project(path: Path) -> bool:
    return path.suffix.lower().endswith("proj")


def is_solution(path: Path) -> bool:
    return path.suffix.lower() in SOLUTION_SUFFIXES


def locate_solution(text: str | None, context: Context) -> Path:
    """With no text, the one that lists the most of the workspace's projects."""
    if not text:
        workspace = open_workspace(context)
        fullest = max(workspace.solutions, key=lambda each: len(workspace.solutions[each]), default=None)
        text = str(fullest or workspace.places[0])
    return _locate(text, context, "solution", is_solution, ErrorCode.PROJECT_NOT_FOUND)


def locate_project(text: str | None, context: Context, missing: ErrorCode = ErrorCode.PROJECT_NOT_FOUND) -> Path:
    """Also takes the name of one of the workspace's projects."""
    if text and Path(text).name == text and not locate(text, context):
        text = str(project_named(text, context) or text)
    return _locate(text or str(main_project(context, missing).path), context, "project", is_project, missing)


def main_project(context: Context, missing: ErrorCode = ErrorCode.PROJECT_NOT_FOUND) -> Project:
    workspace = open_workspace(context)
    if workspace.lead is None:
        raise no_project(workspace, missing)
    return workspace.lead


def _locate(text: str, context: Context, kind: str, is_wanted: Callable[[Path], bool], missing: ErrorCode) -> Path:
    path = given_path(text, context)
    if is_folder(path):
        inside = [each for each in list_folder(path) if is_wanted(each) and is_file(each)]
        if len(inside) > 1:
            message = f"{path} holds {len(inside)} {kind} files. Pass one of the candidates."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params=_candidates(inside))
        if not inside:
            below = [each for child in list_folder(path) for each in list_folder(child) if is_wanted(each)]
            raise ToolError(missing, f"{path} holds no {kind} file.", recommended_params=_candidates(below))
        path = inside[0]
    if not is_file(path):
        names = nearest(path.name, (each.name for each in list_folder(path.parent) if is_wanted(each)))
        similar = _candidates([path.parent / name for name in names])
        raise ToolError(missing, f"There is no {kind} file at {path}.", recommended_params=similar)
    if not is_wanted(path):
        other = ["analyze_solution"] if is_solution(path) else ["analyze_project"] if is_project(path) else []
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{path} is not a {kind} file.", alternative_tools=other)
    return context.inputs.add(path)


def _candidates(paths: list[Path]) -> dict[str, list[str]] | None:
    return {"candidates": [str(path) for path in paths[:_MAX_CANDIDATES]]} if paths else None


def evaluate(
    project: Path, context: Context, configuration: str | None = None, *, every: bool = False
) -> EvaluatedProject:
    """`every` asks for all configurations when none is named."""
    return context.services.get(Evaluator).evaluate(
        project,
        context.monitor,
        configuration=(configuration or "").strip() or None,
        every_configuration=every,
        fresh=context.is_fresh,
    )


def locate_assets(text: str, context: Context) -> Path:
    """From the file itself, a project, or a folder with either. Runs nothing of the project's."""
    path = given_path(text, context)
    if path.suffix.lower() == ".json":
        places = [path]
    elif is_folder(path) and is_file(path / ASSETS_NAME):
        places = [path / ASSETS_NAME]
    else:
        project = locate_project(text, context)
        declared = read_project_xml(project, {}, Watch()).get("ProjectAssetsFile")
        places = [written_path(project.parent, declared), *usual_assets_places(project)]
    watch = Watch()
    if found := next((place for place in places if is_file(watch.add(place))), None):
        return found
    message = f"There is no {ASSETS_NAME} at {places[0]}."
    if is_file((path if is_folder(path) else path.parent) / "packages.config"):
        message += " A project with packages.config never has one; resolve_package_references lists its packages."
    raise ToolError(ErrorCode.ASSETS_FILE_NOT_FOUND, message, details={"assetsPath": str(places[0])})
