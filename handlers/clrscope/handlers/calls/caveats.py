"""What a reply admits about the workspace: stale builds, and versions that differ between projects."""

from collections.abc import Iterable
from pathlib import Path

from clrscope.generated.models.shared import Stale
from clrscope.handlers.calls.call import Call
from clrscope.handlers.resolve.freshness import Staleness, build_targets, staleness_of
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.frameworks import TargetFramework
from clrscope.handlers.types.project_frameworks import parse_framework
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_STALE_LISTED = 8
_MAX_COMMANDS = 3


def report_staleness(call: Call, scope: Scope) -> None:
    found = staleness_of(scope, call)
    if not found.to_build:
        return

    def listed(paths: Iterable[Path]) -> list[str] | None:
        names = list(dict.fromkeys(shown_path(path, call) for path in paths))
        more = [f"and {len(names) - _MAX_STALE_LISTED} more"] if len(names) > _MAX_STALE_LISTED else []
        return [*names[:_MAX_STALE_LISTED], *more] or None

    changes = found.changes.values()
    call.caveats.stale = Stale(
        changed=listed([*(path for each in changes for path in each.changed)]),
        added=listed(path for each in changes for path in each.added),
        deleted=listed(path for each in changes for path in each.deleted),
        not_built=listed(each.path for each in found.not_built),
        behind=listed(each.path for each in found.behind),
        advice=_advice(found, scope, call),
    )


def _advice(found: Staleness, scope: Scope, call: Call) -> str:
    projects = found.to_build
    targets = (
        build_targets(projects, scope.workspace)
        if isinstance(scope, WorkspaceScope)
        else [each.path for each in projects]
    )
    is_release = not isinstance(scope, WorkspaceScope) and "release" in map(str.lower, scope.primary.path.parts[-4:])
    names = (shown_path(path, call) for path in targets[:_MAX_COMMANDS])
    quoted = (name if all(each.isalnum() or each in "./\\:_-" for each in name) else f'"{name}"' for name in names)
    commands = " and ".join(f"`dotnet build {name}{' -c Release' if is_release else ''}`" for name in quoted)
    cause = "This is from the last build." if found.changes or found.behind else "What is not built was not searched."
    by_time = (
        " With no PDB, some were judged by their time alone."
        if any(each.is_by_time for each in found.changes.values())
        else ""
    )
    return f"{cause}{by_time} Run {commands}{', and so on' if len(targets) > _MAX_COMMANDS else ''}, then ask again."


def _lacks_some_of(moniker: str, answered: TargetFramework) -> bool:
    other = parse_framework(moniker)
    return other is None or other.family != answered.family or other.version < answered.version


def report_framework(call: Call, definition: TypeDef) -> None:
    """For a type of the framework or a package, says when some of the projects see another version of it."""
    scope, path = definition.assembly.scope, definition.assembly.path
    if not isinstance(scope, WorkspaceScope) or not scope.target or path in scope.projects:
        return
    projects = [each for each in scope.workspace.projects if each not in scope.workspace.build_tools]
    if package := scope.packages.get(path):
        used = ((each, other) for each in projects if each.restore for other in each.restore.packages)
        others = {
            f"{each.name} uses {other.version}"
            for each, other in used
            if other.name == package.name and other.version != package.version
        }
        answered = scope.origin_of(path)
    elif path.parent not in scope.framework.folders:
        return
    elif not scope.framework.is_exactly(scope.target):
        call.caveats.other_versions = (
            f"This is from .NET {path.parent.name}, which stands in for {scope.target.moniker}. They may differ."
        )
        return
    else:
        targets = ((each, name) for each in projects for name in each.frameworks)
        others = {f"{each.name} targets {name}" for each, name in targets if _lacks_some_of(name, scope.target)}
        answered = scope.target.moniker
    if others:
        shown = ", ".join(sorted(others)[:_MAX_COMMANDS]) + (", and so on" if len(others) > _MAX_COMMANDS else "")
        call.caveats.other_versions = (
            f"This is from {answered}, but {shown}. To see another version, name it as the scope."
        )
