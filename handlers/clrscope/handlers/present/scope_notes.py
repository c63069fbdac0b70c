"""Words for what a search covered, what it did not, and how to reach that."""

from collections.abc import Sequence

from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.notes import first_few, joined, no_bodies_note, type_list_note
from clrscope.handlers.resolve.workspace import open_workspace
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope


def no_code_note(scope: Scope) -> str | None:
    """If the assembly that was named has no method bodies."""
    is_named = not isinstance(scope, WorkspaceScope) or scope.selection.first
    return no_bodies_note(scope.primary) if is_named else None


def searched_note(scope: Scope, call: Call, argument: str = "additionalAssemblies") -> str:
    """For an empty result. `argument` is the one that can name more."""
    if not isinstance(scope, WorkspaceScope) or not (scope.workspace.places or scope.selection.framework):
        count = len(scope.paths)
        subject = f"{scope.paths[0].name} was" if count == 1 else f"the {count} assemblies that were given were"
        return f"Only {subject} searched. For more, pass a solution, a repository or an output folder in {argument}."
    moniker = scope.target.moniker if scope.target else "a framework"
    if not scope.workspace.projects:
        return f"Only {moniker} was searched." if scope.selection.framework else no_projects_note(scope, argument)
    names = [each.name for each in scope.projects.values()]
    given = [] if scope.selection.framework else [each.name for each in scope.paths if each not in scope.projects]
    if not (names or given or scope.selection.framework):
        return "No project is built, so nothing was searched."
    searched = f"Searched {first_few([*given, *([moniker] if scope.selection.framework else ()), *names])}."
    further = f"Packages are not searched unless {argument} names one, as Id@version"
    further += "." if scope.selection.framework else f", nor is the framework unless it names {moniker}."
    return joined(searched, users_note(scope, call), _other_frameworks_note(scope), further) or ""


def no_projects_note(scope: WorkspaceScope, argument: str) -> str:
    places = ", ".join(map(str, scope.workspace.places))
    advice = f"Pass the repository in {argument}, or start the server with --workspace."
    return f"No .NET project was found in {places}. {advice}"


def users_note(scope: Scope, call: Call) -> str | None:
    """For a scope of some projects, the workspace's other projects that use them."""
    if not isinstance(scope, WorkspaceScope) or list(scope.workspace.places) == call.services.options.workspace_places:
        return None
    inside = scope.workspace.by_path
    others = [each for each in open_workspace(call).projects if each.path not in inside] if inside else []
    users = [each.name for each in others if any(path in inside for path in each.references)]
    return (
        f"Not searched: {first_few(users)}, which reference it. Name no scope to search every project."
        if users
        else None
    )


def _other_frameworks_note(scope: WorkspaceScope) -> str | None:
    other = next(
        (
            build
            for path, each in scope.projects.items()
            for build in each.builds
            if build.path != path and build.framework in each.frameworks
        ),
        None,
    )
    return other and f"One build of each project is read, so not the code that `#if` keeps for {other.framework}."


def listing_note(assemblies: Sequence[Assembly]) -> str | None:
    """For a list of their public types."""
    if len(assemblies) == 1:
        return type_list_note(assemblies[0])
    return f"These are the types of {first_few([each.name for each in assemblies])}. assemblyPath picks one by name."
