"""The scope that some texts stand for: assemblies, folders, projects, solutions or a framework."""

import re
from collections.abc import Sequence
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, is_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.resolve.assemblies import assembly_named, locate_assembly, open_scope
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.freshness import newest_copies
from clrscope.handlers.resolve.paths import locate
from clrscope.handlers.resolve.workspace import holds_projects, open_workspace, project_named
from clrscope.handlers.types.frameworks import TargetFramework
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.project_frameworks import parse_framework
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import Selection, WorkspaceScope

Place = Path | TargetFramework


def named_framework(text: str) -> TargetFramework | None:
    """`net8.0`, `.NET 8` and the like."""
    return parse_framework(text) if re.fullmatch(r"\.?net[\w. -]+", text, re.IGNORECASE) else None


def locate_place(text: str, context: Context, *, with_code: bool = False) -> Place:
    """Also takes the name of one of the workspace's projects."""
    if framework := named_framework(text):
        return framework
    is_name = re.fullmatch(r"[\w. -]+", text) and not (locate(text, context) or locate(f"{text}.dll", context))
    is_free = is_name and not assembly_named(text, context.services.options.search_roots)
    found = is_free and (project_named(text, context) or _library_named(text, context, with_code))
    return found or locate_assembly(text, context)


def _library_named(name: str, context: Context, with_code: bool) -> Path | None:
    """In the version that the projects use. A runtime has code, but only the right one has the right API."""
    if not (workspace := open_workspace(context)).projects:
        return None
    scope = workspace_scope(Selection(workspace), context)
    stem = name.lower().removesuffix(".dll")
    runtime = scope.framework_as(with_code=True)
    is_right = with_code or (scope.target and runtime.is_exactly(scope.target))
    in_runtime = (path for folder in runtime.api_folders if is_right for path in assemblies_in(folder))
    paths = (*scope.packaged_copies(stem), *in_runtime, *scope.framework_paths)
    return next((path for path in paths if path.stem.lower() == stem), None)


def scope_within(text: str | None, context: Context, *, with_code: bool = False) -> Scope:
    """With no text, the workspace. `with_code` asks for a framework whose methods have bodies."""
    place = locate_place(text.strip(), context, with_code=with_code) if text and text.strip() else None
    if isinstance(place, Path) and is_folder(place) and (lead := lead_assembly(place, context)):
        return scope_of(lead, [place], context)
    return scope_of(place, (), context, with_code=with_code)


def lead_assembly(folder: Path, context: Context) -> Path | None:
    """In an output folder the application, if there is one, since its framework decides how references resolve."""
    paths = [] if holds_projects(folder, context) else assemblies_in(folder)
    for path in sorted(paths, key=lambda path: not is_file(path.with_suffix(".runtimeconfig.json"))):
        with falling_back(ToolError):
            return context.services.get(Library).module(path).path
    return None


def scope_of(first: Place | None, more: Sequence[Place], context: Context, *, with_code: bool = False) -> Scope:
    """A `first` of None is the workspace. Assemblies alone give a plain scope, which looks no further."""
    given = list(dict.fromkeys(filter(None, (first, *more))))
    frameworks = [each for each in given if isinstance(each, TargetFramework)]
    paths = [each for each in given if isinstance(each, Path)]
    # A folder with no assembly in it can only have been meant as a repository.
    sources = [
        each
        for each in paths
        if holds_projects(each, context) or (each == first and is_folder(each) and not assemblies_in(each))
    ]
    assembly = first if isinstance(first, Path) and first not in sources else None
    if assembly and not (sources or frameworks):
        additional = list(dict.fromkeys(each for each in more if isinstance(each, Path)))
        scope = open_scope(context, assembly, additional)
        newest = newest_copies(scope.paths, context)
        return open_scope(context, newest.get(assembly, assembly), additional, frozenset(newest)) if newest else scope
    if first is None:
        sources = list(dict.fromkeys([*open_workspace(context).places, *sources])) if sources else []
    workspace = open_workspace(context, sources if first or sources else None)
    files = tuple(each for each in paths if each not in sources and each != assembly)
    # To meet the types of a runtime's assembly, the projects must see that runtime too.
    with_code = with_code or bool(assembly and assembly.parent.parent.parent.name == "shared")
    return workspace_scope(Selection(workspace, max(frameworks, default=None), assembly, files, with_code), context)


def workspace_scope(selection: Selection, context: Context) -> WorkspaceScope:
    scope = context.services.get(Library).workspace_scope(selection, fresh=context.is_fresh)
    if (asked := selection.framework) and not scope.framework.is_exactly(asked):
        raise ToolError(
            ErrorCode.ASSEMBLY_NOT_FOUND,
            f"The assemblies of {asked.moniker} are not on this machine.",
            suggestion=f"Run `dotnet restore` on any project that targets {asked.moniker}, which fetches them.",
            alternative_tools=[],
        )
    context.inputs.stamps.update(
        {path: scope.watch.stamps.get(path) for path in scope.paths if path in scope.watch.stamps}
    )
    return scope
