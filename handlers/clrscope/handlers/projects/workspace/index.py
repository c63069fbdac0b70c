"""The projects of a folder, a solution or a project, kept until one of their files changes."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, is_folder
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.projects.solutions import SOLUTION_SUFFIXES, read_solution
from clrscope.handlers.projects.workspace.lagging import has_older_references, is_retargeted, lacks_packages
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.projects.workspace.walk import PROJECT_SUFFIXES, Tree

MAX_PROJECTS = 5_000

_MAX_WORKSPACES = 8


@dataclass(eq=False)
class Workspace:
    """One view of the files. `Workspaces` makes another when they change."""

    places: tuple[Path, ...]
    """The folders, solutions and projects that were asked for."""
    solutions: dict[Path, list[Path]] = field(default_factory=dict)
    """Each with the project files that it lists."""
    by_path: dict[Path, Project] = field(default_factory=dict)
    """What the places hold, and all that those projects reference."""
    problems: dict[Path, str] = field(default_factory=dict)
    """What could not be read, or not all of it."""
    watch: Watch = field(default_factory=Watch)

    @lazy
    def projects(self) -> list[Project]:
        return sorted(self.by_path.values(), key=lambda each: (each.name.lower(), each.path))

    def referenced_by(self, project: Project) -> list[Project]:
        """Its direct references."""
        return [self.by_path[path] for path in project.references if path in self.by_path]

    def libraries_of(self, project: Project) -> list[Project]:
        """The direct references whose code it can use."""
        return [each for each in self.referenced_by(project) if each.path not in project.build_tools]

    def reach(self, project: Project) -> list[Project]:
        """The project, then all that it references, however indirectly."""
        found, seen = [project], {project}
        for each in found:  # Grows as it is read.
            found += (new := [other for other in self.referenced_by(each) if other not in seen])
            seen.update(new)
        return found

    def users_of(self, projects: Iterable[Project]) -> set[Project]:
        """The projects, and all that reference one of them, however indirectly."""
        found, users = list(projects), defaultdict(list)
        for each in self.projects:
            for library in self.libraries_of(each):
                users[library].append(each)
        for each in found:  # Grows as it is read.
            found += users.pop(each, ())
        return set(found)

    @lazy
    def build_tools(self) -> set[Project]:
        """Those that are referenced, but never as a library."""
        referenced = {other for each in self.projects for other in self.referenced_by(each)}
        return referenced.difference(*map(self.libraries_of, self.projects))

    @lazy
    def tops(self) -> list[Project]:
        """Those whose framework counts: a library runs on that of its program. Tests are no guide."""
        if named := [self.by_path[path] for path in self.places if path in self.by_path]:
            return named
        products = [each for each in self.projects if not each.is_test]
        referenced = {path for each in products for path in each.references}
        return [each for each in products if each.path not in referenced] or self.projects

    @lazy
    def behind(self) -> list[Project]:
        """Those that need a build for another reason than an edit to their sources."""
        return [
            each
            for each in self.projects
            if is_retargeted(each) or lacks_packages(each) or has_older_references(each, self.referenced_by(each))
        ]

    @lazy
    def lead(self) -> Project | None:
        """The one that stands for the whole: the project that was named, else the main program or library."""
        if named := next((self.by_path[path] for path in self.places if path in self.by_path), None):
            return named
        users = dict.fromkeys(self.projects, 0)
        for referenced in (other for each in self.projects for other in self.libraries_of(each)):
            users[referenced] += 1

        def rank(each: Project) -> tuple[object, ...]:
            return (
                bool(each.build),
                not each.is_test,
                each.is_program,
                len(self.reach(each)) if each.is_program else 0,
                users[each],
            )

        return max(self.projects, key=rank, default=None)


class Workspaces:
    def __init__(self, _: Services) -> None:
        self._lock = threading.RLock()
        self._workspaces: LRUCache[tuple[Path, ...], Workspace] = LRUCache(_MAX_WORKSPACES)
        self._projects: LRUCache[Path, Project] = LRUCache(MAX_PROJECTS)

    def get(self, places: Iterable[Path], monitor: Monitor, *, fresh: bool = False) -> Workspace:
        """A place is a folder, a solution or a project."""
        key = tuple(places)
        with self._lock:
            if fresh:
                self._projects.clear()
            known = self._workspaces.get(key)
            if fresh or known is None or not known.watch.is_current():
                known = self._workspaces[key] = self._read(key, monitor)
            return known

    def project(self, path: Path) -> Project:
        with self._lock:
            known = self._projects.get(path)
            if known is None or not known.watch.is_current():
                known = self._projects[path] = Project(path)
            return known

    def _read(self, places: tuple[Path, ...], monitor: Monitor) -> Workspace:
        workspace = Workspace(places)
        pending = [path for place in places for path in _project_files(place, workspace, monitor)]
        for path in pending:  # Grows as it is read.
            if path in workspace.by_path or not path.name.lower().endswith(PROJECT_SUFFIXES):
                continue
            if len(workspace.by_path) >= MAX_PROJECTS:
                workspace.problems[places[0]] = f"Only the first {MAX_PROJECTS} projects were read."
                break
            if not is_file(workspace.watch.add(path)):
                workspace.problems[path] = "A solution or a project names it, but it does not exist."
                continue
            monitor.report(len(workspace.by_path), None, path.name)
            project = workspace.by_path[path] = self.project(path)
            pending += project.references
            _watch_too(workspace.watch, project.watch)
            if project.problem:
                workspace.problems[path] = project.problem
        return workspace


def _project_files(place: Path, workspace: Workspace, monitor: Monitor) -> list[Path]:
    solutions, projects = ([place], []) if place.suffix.lower() in SOLUTION_SUFFIXES else ([], [place])
    if is_folder(place) or place.suffix.lower() not in (*SOLUTION_SUFFIXES, *PROJECT_SUFFIXES):
        tree = Tree(place, monitor)
        solutions, projects = tree.solutions, tree.projects
        workspace.watch.stamps |= tree.watch.stamps
        if tree.cut_short:
            workspace.problems[place] = tree.cut_short
    for solution in solutions:
        try:
            listed = workspace.solutions[solution] = [each.path for each in read_solution(solution, workspace.watch)]
            projects += listed
        except ToolError as error:
            workspace.problems[solution] = error.message
    return projects


def _watch_too(whole: Watch, part: Watch) -> None:
    """A missing file needs no look of its own where its folder is watched."""
    for path, stamp in part.stamps.items():
        if stamp or path.parent not in whole.stamps:
            whole.stamps.setdefault(path, stamp)
