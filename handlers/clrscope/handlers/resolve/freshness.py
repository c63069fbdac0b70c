"""How the sources behind a scope differ from the builds that answer for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.projects.workspace.builds import Build
from clrscope.handlers.projects.workspace.index import Workspace, Workspaces
from clrscope.handlers.projects.workspace.owners import projects_beside
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.projects.workspace.sources import Changes
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope


class Made(NamedTuple):
    """An assembly in a project's output."""

    project: Project
    """The one that it was compiled from."""
    build: Build
    host: Project
    """The one whose build put it there."""


@dataclass
class Staleness:
    changes: dict[Made, Changes] = field(default_factory=dict)
    not_built: list[Project] = field(default_factory=list)
    behind: list[Project] = field(default_factory=list)
    """Compiled against an older API of a reference, or before their packages or framework changed."""

    @property
    def to_build(self) -> list[Project]:
        return list(dict.fromkeys([*(each.host for each in self.changes), *self.behind, *self.not_built]))


def staleness_of(scope: Scope, context: Context) -> Staleness:
    found = Staleness()
    if isinstance(scope, WorkspaceScope):
        made = [
            Made(each, build, each)
            for path, each in scope.projects.items()
            for build in each.builds
            if build.path == path
        ]
        found.not_built = [each for each in scope.workspace.projects if not each.build]
        found.behind = scope.workspace.behind
    else:
        made = list(made_by_projects(scope.paths, context))
    for each in made:
        changes = each.project.sources_of(each.build).changes()
        if changes.changed or changes.added or changes.deleted:
            found.changes[each] = changes
    return found


def made_by_projects(paths: Sequence[Path], context: Context) -> Iterator[Made]:
    """Those of the files that lie in a project's output, and come from it or from a project that it references."""
    by_folder: dict[Path, list[Path]] = {}
    for path in paths:
        by_folder.setdefault(path.parent, []).append(path)
    for folder, files in by_folder.items():
        if not (hosts := projects_beside(folder)):
            continue
        workspace = context.services.get(Workspaces).get(hosts, context.monitor)
        host = workspace.by_path.get(hosts[0])
        by_name = {each.file_name.lower(): each for each in workspace.projects}
        for path in files:
            if host and (project := by_name.get(path.name.lower())) and (stamp := stamp_of(path)):
                own = next((each for each in project.builds if each.path == path), None)
                yield Made(
                    project,
                    own or Build(path, None, stamp.modified_ns, None),
                    project if project.path in hosts else host,
                )


def newest_copies(paths: Sequence[Path], context: Context) -> dict[Path, Path]:
    """For each file that another build of its project supersedes, that build. The first file was asked for by name."""
    if len({path.name for path in paths}) == len(paths):
        return {}
    by_project: dict[Path, list[Made]] = {}
    for each in made_by_projects(paths, context):
        by_project.setdefault(each.project.path, []).append(each)

    def rank(each: Made) -> tuple[bool, int]:
        return each.build.path == paths[0] and each.project is each.host, each.build.modified_ns

    ranked = (sorted(same, key=rank, reverse=True) for same in by_project.values())
    return {each.build.path: newest.build.path for newest, *older in ranked for each in older}


def build_targets(projects: Sequence[Project], workspace: Workspace) -> list[Path]:
    """A few solutions and projects that build them all. A solution also builds the users of an edited project."""
    targets: list[Path] = []
    left = {each.path for each in projects}
    solutions = {path: set(listed) for path, listed in workspace.solutions.items()}
    while any(left & listed for listed in solutions.values()):
        targets.append(max(solutions, key=lambda path: (len(left & solutions[path]), -len(solutions[path]))))
        left -= solutions[targets[-1]]
    alone = [each for each in projects if each.path in left]
    referenced = {path for each in alone for path in each.references}
    return targets + [each.path for each in [each for each in alone if each.path not in referenced] or alone]
