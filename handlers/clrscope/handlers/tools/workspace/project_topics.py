"""The topics of describe_workspace that need no build: projects and packages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from clrscope.generated.models.workspace import DescribeWorkspaceRequest
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.compact import Section
from clrscope.handlers.present.mermaid import MAX_NODES, Graph, label
from clrscope.handlers.present.notes import first_few, joined
from clrscope.handlers.projects.workspace.index import Workspace
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.resolve.freshness import staleness_of
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.tools.workspace.code_topics import Topic
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_ROOM_FOR_THE_REST = 300
_MAX_USERS_NAMED = 3


def projects_topic(scope: WorkspaceScope, call: Call, max_chars: int | None) -> Topic:
    """What most projects share is said once. If the lines are still too long, references become numbers."""
    workspace, stale = scope.workspace, staleness_of(scope, call)
    projects = sorted(workspace.projects, key=lambda each: (each.is_test, not each.is_program))
    outdated = {*(each.project for each in stale.changes), *stale.behind}
    traits = {
        each: (";".join(each.frameworks) or "unknown framework", _state(each, each in outdated)) for each in projects
    }
    usual = [Counter(column).most_common(1)[0][0] for column in zip(*traits.values(), strict=True)]

    def lines(name: Callable[[Project], str], is_numbered: bool) -> list[str]:
        found = []
        for each in projects:
            role = "test" if each.is_test else "exe" if each.is_program else ""
            role = "analyzer or build step" if each in workspace.build_tools else role
            unusual = (trait for trait, common in zip(traits[each], usual, strict=True) if trait != common)
            references = ", ".join(map(name, workspace.libraries_of(each)))
            words = [
                name(each) if is_numbered else "",
                _place(each, call),
                role,
                *unusual,
                references and f"-> {references}",
            ]
            found.append(" ".join(filter(None, words)))
        return found

    listed = lines(lambda each: each.name, False)
    room = max_chars and max_chars - _ROOM_FOR_THE_REST - len(to_json(call.caveats.to_wire()))
    if room and len(to_json(listed)) > room:
        numbers = {each: str(number) for number, each in enumerate(projects, 1)}
        listed = lines(numbers.__getitem__, True)
    solutions = first_few([shown_path(each, call) for each in workspace.solutions])
    count = f"{len(projects)} project{'s' * (len(projects) > 1)}"
    heading = f"{count}{f' ({solutions})' if solutions else ''}. Unless said otherwise: library, {', '.join(usual)}."
    return Topic([Section("projects", listed, heading=heading)])


def _place(project: Project, call: Call) -> str:
    """Its folder, if that is named like it."""
    is_namesake = (
        project.path.parent.name == project.name and project.path.parent != call.services.options.workspace_root
    )
    return shown_path(project.path.parent if is_namesake else project.path, call)


def _state(project: Project, is_outdated: bool) -> str:
    if project.problem:
        return "damaged"
    if project.build:
        return "stale" if is_outdated else "built"
    if not project.restore:
        return "not built"
    return "restore failed" if project.restore.errors else "restored but not built"


def projects_diagram(workspace: Workspace) -> Topic:
    graph = Graph(MAX_NODES)
    lines = ["graph TD", *(f"{node}[{label(each.name)}]" for each in workspace.projects if (node := graph.add(each)))]
    for project, node in graph.ids.items():
        assert isinstance(project, Project)
        if targets := [graph.ids[each] for each in workspace.libraries_of(project) if each in graph.ids]:
            lines.append(f"{node} --> {' & '.join(targets)}")
    cut = f"Cut at {MAX_NODES} projects. Narrow it with within." if graph.is_truncated else None
    return Topic([Section("lines", lines)], cut)


def packages_topic(workspace: Workspace, call: Call) -> Topic:
    direct: dict[tuple[str, str], list[Project]] = defaultdict(list)
    indirect: dict[tuple[str, str], list[Project]] = defaultdict(list)
    for project in workspace.projects:
        restore = project.restore
        for package in restore.packages if restore else ():
            is_direct = restore and package.name.lower() in restore.direct
            (direct if is_direct else indirect)[package.name, package.version].append(project)
        restored = {each.name.lower() for each in restore.packages} if restore else set()
        for name, version in project.declared_packages.items():
            if name.lower() not in restored:
                direct[name, version].append(project)
    versions = Counter(name.lower() for name, _ in {*direct, *indirect})
    asked = call.given(DescribeWorkspaceRequest)

    def line(package: tuple[str, str], users: Sequence[Project]) -> str:
        name, version = package
        who = "all" if len(users) == len(workspace.projects) else f"{len(users)} projects"
        if len(users) <= _MAX_USERS_NAMED or (asked and asked.contains):
            who = ", ".join(each.name for each in users)
        return f"{name} {version}{' (versions differ)' * (versions[name.lower()] > 1)}: {who}"

    only_indirect = sorted(each for each in indirect if each not in direct or (asked and asked.contains))
    sections = [
        Section("packages", sorted(direct), lambda each: line(each, direct[each]), "Referenced:"),
        Section("transitive packages", only_indirect, lambda each: line(each, indirect[each]), "Transitive:"),
    ]
    unrestored = [each.name for each in workspace.projects if each.declared_packages and not each.restore]
    failures = [error for each in workspace.projects if each.restore for error in each.restore.errors]
    note = joined(
        None if direct or indirect else "No project references a package.",
        f"Not restored, so with versions as written: {first_few(unrestored)}. Run `dotnet restore`."
        if unrestored
        else None,
        f"The restore failed: {failures[0][:300]}" if failures else None,
    )
    return Topic(sections, note)
