"""Words for what a search covered, what it did not, and how to reach that."""

from collections.abc import Sequence

from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.notes import first_few, joined, no_bodies_note, type_list_note
from clrscope.handlers.resolve.workspace import open_workspace, shown_path
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope


def no_code_note(scope: Scope) -> str | None:
    """If the assembly that was named has no method bodies."""
    is_named = not isinstance(scope, WorkspaceScope) or scope.selection.first
    return no_bodies_note(scope.primary) if is_named else None


def searched_note(scope: Scope, call: Call, argument: str = "additionalAssemblies") -> str:
    """For an empty result. `argument` is the one that can name more."""
    return (
        joined(coverage_note(scope, call, argument), _conditional_note(scope, call), libraries_note(scope, argument))
        or ""
    )


def coverage_note(scope: Scope, call: Call, argument: str) -> str:
    """The first part of `searched_note`: which of the user's code."""
    if not isinstance(scope, WorkspaceScope) or not (scope.workspace.places or scope.selection.framework):
        count = len(scope.paths)
        subject = f"{scope.paths[0].name} was" if count == 1 else f"the {count} assemblies that were given were"
        return f"Only {subject} searched. For more, pass a solution, a repository or an output folder in {argument}."
    framework = scope.selection.framework
    others = [framework.moniker] if framework else [each.name for each in scope.paths if each not in scope.projects]
    if not scope.workspace.projects:
        return f"Only {first_few(others)} was searched." if framework else no_projects_note(scope, argument)
    names = [*others, *(each.name for each in scope.projects.values())]
    searched = f"Searched {first_few(names)}." if names else "No project is built, so nothing was searched."
    return joined(searched, users_note(scope, call)) or ""


def libraries_note(scope: Scope, argument: str = "additionalAssemblies") -> str | None:
    if not isinstance(scope, WorkspaceScope) or not scope.projects:
        return None
    sample = next((scope.origin_of(path) for path in scope.packages), None)
    packages = f"a package, as {sample}" if sample else None
    framework = None if scope.selection.framework or not scope.target else f"the framework, as {scope.target.moniker}"
    ways = ", or ".join(filter(None, (packages, framework)))
    return f"Libraries are searched only if {argument} names {ways}." if ways else None


def no_projects_note(scope: WorkspaceScope, argument: str) -> str:
    places = ", ".join(map(str, scope.workspace.places))
    advice = f"Pass the repository in {argument}, or start the server with --workspace."
    return f"No .NET project was found in {places}. {advice}"


def users_note(scope: Scope, call: Call) -> str | None:
    """For a scope of some projects, the workspace's other projects that use them."""
    if not isinstance(scope, WorkspaceScope) or list(scope.workspace.places) == call.services.options.workspace_places:
        return None
    if not (inside := scope.workspace.by_path):
        return None
    whole = open_workspace(call)
    users = whole.users_of(each for each in whole.projects if each.path in inside)
    names = first_few([each.name for each in whole.projects if each in users and each.path not in inside])
    return f"Not searched, though they can use it: {names}. Name no scope to search every project." if names else None


def _conditional_note(scope: Scope, call: Call) -> str | None:
    projects = scope.projects if isinstance(scope, WorkspaceScope) else {}
    for path, project in projects.items():
        others = [each for each in project.builds if each.path != path and each.framework in project.frameworks]
        if others and project.has_conditional_code():
            build = shown_path(others[0].path, call)
            return f"Code that `#if` keeps for {others[0].framework} was not searched; for that, ask {build}."
    return None


def listing_note(assemblies: Sequence[Assembly]) -> str | None:
    """For a list of their public types."""
    if len(assemblies) == 1:
        return type_list_note(assemblies[0])
    return f"These are the types of {first_few([each.name for each in assemblies])}. assemblyPath picks one by name."
