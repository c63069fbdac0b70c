"""A scope over whole projects: the newest build of each, their packages, and their framework."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file, read_file
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.metadata.pdb import Document
from clrscope.handlers.projects.libraries import ResolvedLibrary
from clrscope.handlers.projects.workspace.index import Workspace
from clrscope.handlers.projects.workspace.project import Project, Restore
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.frameworks import FrameworkResolution, TargetFramework
from clrscope.handlers.types.project_frameworks import common_framework, framework_for
from clrscope.handlers.types.scope import Scope


class Selection(NamedTuple):
    workspace: Workspace
    """It has no places if only a framework was asked for."""
    framework: TargetFramework | None = None
    """One that was asked for by name. Its assemblies are then searched too."""
    first: Path | None = None
    """An assembly that was named as the one to ask."""
    additional: tuple[Path, ...] = ()
    """More assemblies, and folders of them."""
    with_code: bool = False
    """The framework is a runtime, whose methods have bodies, instead of a reference pack."""


class WorkspaceScope(Scope):
    """Every reference of one name resolves to one file, so that a member is the same to all of its users."""

    def __init__(self, selection: Selection, load: Callable[[Path], Module]) -> None:
        self.selection = selection
        self.workspace = selection.workspace
        self._mentioning: dict[tuple[str, bool], list[Path]] = {}
        self._start(load, selection.additional)
        self.projects = {build: each for each in self.workspace.projects if (build := self._build_of(each))}
        """By the file that is searched."""
        names = {path.name.lower() for path in self.projects}
        # A folder's copies of the projects' own assemblies may be old.
        others = [
            each for each in self._expand(self.additional) if each in self.additional or each.name.lower() not in names
        ]
        whole_framework = self.framework_paths if selection.framework else []
        self.paths = list(dict.fromkeys([*filter(None, [self._first]), *self.projects, *others, *whole_framework]))
        for path in self.projects:
            self.watch.add(path)

    def _build_of(self, project: Project) -> Path | None:
        first = self.selection.first
        if any(first == each.path for each in project.builds):
            return first
        build = project.build_for(self.target.moniker) if self.target else project.build
        return build and build.path

    @lazy
    def _first(self) -> Path | None:
        """A copy in some project's output stands for the newest build."""
        first = self.selection.first
        if first is None or first in self.projects or not any(first.parent == each.parent for each in self.projects):
            return first
        return next((path for path in self.projects if path.name == first.name), first)

    @lazy
    def primary(self) -> Assembly:
        if self._first:
            return self.open(self._first)
        lead = self.workspace.lead
        for path in filter(None, (self._build_of(lead) if lead else None, *self.projects)):
            with falling_back(ToolError):  # The scan names it.
                return self.open(path)
        if core := next(filter(None, map(self.find, known.CORE_LIBRARIES)), None):
            return core
        raise ToolError(
            ErrorCode.DOTNET_NOT_FOUND, "No project here is built, and no .NET is installed to ask instead."
        )

    @lazy
    def given_assemblies(self) -> list[Assembly]:
        """`assemblies`, without opening a whole framework."""
        framework = set(self.framework_paths if self.selection.framework else ())
        return list(self._opened([path for path in self.paths if path not in framework]))

    @property
    def is_alone(self) -> bool:
        return False

    @property
    def subjects(self) -> list[Path]:
        """What a listing is about: a project that was named, without those that it references."""
        if self._first or any(each.path in self.workspace.places for each in self.projects.values()):
            return [self.primary.path]
        return self.paths

    @property
    def description(self) -> str:
        """Where names are looked for, as part of a sentence."""
        count, others = len(self.workspace.projects), len(self.paths) - len(self.projects)
        built = [each.name for each in self.projects.values()]
        if built:
            kind = "projects" if len(built) == count else "built projects"
            parts = [f"the {len(built)} {kind}", "their packages"] if len(built) > 1 else [built[0], "its packages"]
        else:
            parts = ["the restored packages"] if self.packages else []
        parts += [f"the {others} assemblies that were given"] if others and not self.selection.framework else []
        framework = self.target.moniker if self.target else "the framework"
        return f"{', '.join(parts)} or {framework}" if parts else framework

    @lazy
    def target(self) -> TargetFramework | None:
        return self.selection.framework or common_framework(self.workspace.tops, self.watch)

    @lazy
    def shared_frameworks(self) -> list[str] | None:
        """None if no project narrows them down."""
        is_open = self.selection.framework or not self.workspace.projects
        return None if is_open else [name for each in self.workspace.projects for name in each.shared_frameworks]

    @lazy
    def framework(self) -> FrameworkResolution:
        return self.framework_as(with_code=self.selection.with_code)

    def framework_as(self, *, with_code: bool) -> FrameworkResolution:
        restores = filter(None, (each.restore for each in self.workspace.projects))
        caches = list(dict.fromkeys(folder for each in restores for folder in each.package_folders))
        return framework_for(self.target, self.shared_frameworks, self.watch, caches, with_code=with_code)

    @lazy
    def framework_paths(self) -> list[Path]:
        """The assemblies that make up the framework's API."""
        listed = (path for folder in self.framework.api_folders for path in assemblies_in(folder))
        return list({path.name: path for path in reversed(list(listed))}.values())[::-1]

    @lazy
    def packages(self) -> dict[Path, ResolvedLibrary]:
        """By assembly. Where projects differ, the highest version, and of it the most modern build."""
        best: dict[str, tuple[ResolvedLibrary, Restore]] = {}
        moniker = self.target.moniker if self.target else ""
        for project in sorted(self.workspace.projects, key=lambda each: each.framework != moniker):
            for package in project.restore.packages if project.restore else ():
                held = best.get(key := package.name.lower())
                is_other = held and held[0].version != package.version
                if not held or (is_other and version_key(package.version) > version_key(held[0].version)):
                    assert project.restore
                    best[key] = package, project.restore
        return {path: package for package, restore in best.values() for path in restore.assemblies(package)}

    @lazy
    def package_paths(self) -> list[Path]:
        """Those of `packages`, and the files that projects reference directly."""
        loose = {path.name: path for each in self.workspace.projects for path in each.loose_assemblies}
        built = {path.name for path in self.projects}
        return [*self.packages, *(path for name, path in loose.items() if name not in built)]

    def origin_of(self, path: Path) -> str:
        """A project's name, `Id@version` for a package, else the assembly's name."""
        if project := self.projects.get(path):
            return project.name
        package = self.packages.get(path)
        return f"{package.name}@{package.version}" if package else path.stem

    def local_path(self, assembly: Assembly, document: Document) -> Path | None:
        """Where a source file of one of the projects is on this machine."""
        project = self.projects.get(assembly.path)
        build = project and next((each for each in project.builds if each.path == assembly.path), None)
        return project.sources_of(build).local_path(document) if project and build else None

    @lazy
    def _by_file_name(self) -> dict[str, list[Path]]:
        return _by_stem(self.paths)

    @lazy
    def _packaged(self) -> dict[str, list[Path]]:
        return _by_stem(self.package_paths)

    @property
    def search_folders(self) -> list[Path]:
        packages = (path.parent for path in self.package_paths)
        return list(dict.fromkeys([*packages, *self.framework.folders, *self._local_folders]))

    def candidates(self, name: str) -> Iterable[Path]:
        yield from self._by_file_name.get(name.lower(), ())
        in_framework = [path for folder in self.framework.folders if (path := self._in_folder(folder, name))]
        # A .NET Standard project's System.Memory package has been part of .NET itself for years.
        is_superseded = in_framework and any("netstandard" in path.parent.name for path in self.packaged_copies(name))
        yield from in_framework if is_superseded else ()
        yield from self.packaged_copies(name)
        yield from in_framework
        # The packages may be gone from the cache, and still be beside the program.
        yield from filter(None, (self._in_folder(folder, name) for folder in self._local_folders))

    def packaged_copies(self, name: str) -> Iterable[Path]:
        return (path for path in self._packaged.get(name.lower(), ()) if is_file(self.watch.add(path)))

    def _is_primary(self, name: str) -> bool:
        return bool(self._first) and super()._is_primary(name)

    def libraries_with(self, fragment: str) -> Iterator[list[Assembly]]:
        """Like `libraries_naming`, for part of a name."""
        for paths in (self.package_paths, self.framework_paths):
            yield list(self._opened([path for path in paths if may_hold_name(path, fragment, is_whole=False)]))

    def libraries_naming(self, name: str) -> Iterator[list[Assembly]]:
        for is_framework, paths in ((False, self.package_paths), (True, self.framework_paths)):
            key = name.lower(), is_framework
            if key not in self._mentioning:
                self._mentioning[key] = [path for path in paths if may_hold_name(path, name)]
            yield list(self._opened(self._mentioning[key]))

    def _opened(self, paths: Sequence[Path]) -> Iterator[Assembly]:
        for path in paths:
            with falling_back(ToolError):  # A runtime's folder also holds native files.
                yield self.open(path)


def may_hold_name(path: Path, name: str, *, is_whole: bool = True) -> bool:
    """Most files do not hold a name at all, which shows far sooner than parsing would."""
    try:
        data = read_file(path)[0].lower()
    except (ToolError, OSError):
        return False
    needle = name.lower().encode("utf-8", "replace")
    return not name.isascii() or any(needle + end in data for end in ((b"\0", b"`") if is_whole else (b"",)))


def _by_stem(paths: Iterable[Path]) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in paths:
        found.setdefault(path.stem.lower(), []).append(path)
    return found
