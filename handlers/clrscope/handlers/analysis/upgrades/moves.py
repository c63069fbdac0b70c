"""Each build that an upgrade touches, with its surroundings as they are and as they would be."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from clrscope.handlers.analysis.upgrades.bindings import BoundScope, Load, Surroundings
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import Watch, is_folder
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.assets import Assets
from clrscope.handlers.projects.feeds.feeds import Feeds, ProjectFeeds
from clrscope.handlers.projects.monikers import nearest_framework
from clrscope.handlers.projects.package_lookup import LATEST, PackageQuery, dependency_package, find_package
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.projects.paths import inside
from clrscope.handlers.projects.version_ranges import allows
from clrscope.handlers.projects.workspace.builds import Build
from clrscope.handlers.projects.workspace.index import Workspace
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.toolchain.csharp import find_sdk, major_of
from clrscope.handlers.toolchain.dotnet import dotnet_roots
from clrscope.handlers.types.frameworks import CORE_APP, TargetFramework, find_pack, pack_names, target_framework
from clrscope.handlers.types.project_frameworks import framework_for, parse_framework

_ASP_NET = "Microsoft.AspNetCore"


@dataclass(eq=False)
class Move:
    project: Project
    build: Build
    old: Surroundings
    new: Surroundings
    load: Load

    @lazy
    def before(self) -> BoundScope:
        return BoundScope(self.build.path, self.old.bindings(self.load), self.load)

    @lazy
    def after(self) -> BoundScope:
        return BoundScope(self.build.path, self.new.bindings(self.load), self.load)

    @lazy
    def changed(self) -> set[str]:
        """The lower-case names of the assemblies that are replaced or go."""
        return {name for name, each in self.before.bindings.items() if self.after.bindings.get(name) != each}


@dataclass
class Moves:
    subject: str
    """Such as `Serilog` or nothing, for a framework."""
    target: str
    moves: list[Move] = field(default_factory=list)
    origins: dict[str, dict[str, None]] = field(default_factory=dict)
    """The names of the projects that move, by the version that they have now."""
    staying: dict[str, dict[str, None]] = field(default_factory=dict)
    """The names of the projects that do not, by the reason."""
    remarks: dict[str, None] = field(default_factory=dict)

    def add(self, move: Move, origin: str) -> None:
        self.moves.append(move)
        self.origins.setdefault(origin, {})[move.project.name] = None

    def leave(self, project: Project, reason: str) -> None:
        self.staying.setdefault(reason, {})[project.name] = None

    def remark(self, sentence: str) -> None:
        self.remarks[sentence] = None


class Mover:
    def __init__(self, workspace: Workspace, feeds: ProjectFeeds, load: Load) -> None:
        self._workspace = workspace
        self._feeds = feeds
        self._load = load
        self._watch = Watch()
        restores = filter(None, (each.restore for each in workspace.projects))
        self._caches = list(dict.fromkeys(folder for each in restores for folder in each.package_folders))
        self._packages: dict[Path, Package] = {}
        self._dependencies: dict[tuple[str, str], Package | None] = {}

    def to_package(self, query: PackageQuery) -> Moves:
        key = query.id.lower()
        users = [(project, build, old) for project, build, old in self._builds() if key in old.packages]
        if not users:
            restores = filter(None, (each.restore for each in self._workspace.projects))
            raise _unused(query.id, {package.name for each in restores for package in each.packages})
        feeds = self._feeds.of(users[0][0].path)
        package = find_package(query._replace(version=query.version or LATEST), feeds)
        plan = Moves(package.declared_id, package.version)
        for project, build, old in users:
            present = old.packages[key].version
            if present == package.version or (
                not query.version and version_key(present) > version_key(package.version)
            ):
                plan.leave(project, f"Already on {present}")
            elif package.frameworks and package.assets(old.tfm).compile is None:
                offered = ", ".join(package.frameworks)
                plan.leave(project, f"Cannot move on {old.tfm}, as {package.version} is only for {offered}")
            else:
                new = self._with_package(old, package, plan, self._feeds.of(project.path))
                plan.add(Move(project, build, old, new, self._load), present)
        return plan

    def to_framework(self, target: TargetFramework) -> Moves:
        plan = Moves("", target.moniker)
        if (sdk := find_sdk()) and major_of(sdk) < target.version[0]:
            plan.remark(f"The newest SDK here is {sdk.name}, so what a newer C# refuses is not seen.")
        by_project: dict[Project, list[tuple[TargetFramework, Build, Surroundings]]] = {}
        for project, build, old in self._builds():
            if present := parse_framework(old.tfm):
                by_project.setdefault(project, []).append((present, build, old))
        for project, builds in by_project.items():
            present, build, old = max(builds, key=lambda each: (each[0].family == CORE_APP, each[0].version))
            if present.family != CORE_APP or present.version >= target.version:
                plan.leave(project, f"Left on {old.tfm}")
                continue
            shared, feeds = self._shared_frameworks(project, build), self._feeds.of(project.path)
            _, dash, platform = old.tfm.partition("-")
            old = replace(old, framework_folders=self._packs(present, shared, feeds))
            packs = self._packs(target, shared, feeds)
            new = replace(old, tfm=target.moniker + dash + platform, framework_folders=packs)
            plan.add(Move(project, build, old, new, self._load), old.tfm)
        return plan

    def _builds(self) -> Iterator[tuple[Project, Build, Surroundings]]:
        for project in self._workspace.projects:
            wanted = [each for each in project.builds if each.framework in project.frameworks]
            for build in wanted or filter(None, [project.build]):
                yield project, build, self._surroundings(project, build)

    def _surroundings(self, project: Project, build: Build) -> Surroundings:
        target = target_framework(self._load(build.path))
        tfm = build.framework or (target.moniker if target else "")
        shared = self._shared_frameworks(project, build)
        framework = framework_for(target, shared, self._watch, self._caches, with_code=False)
        found = Surroundings(tfm, framework.api_folders, files=list(project.loose_assemblies))
        for other in self._workspace.reach(project)[1:]:
            builds = {each.framework or "": each for each in other.builds}
            if chosen := builds.get(nearest_framework(tfm, builds) or "", other.build):
                found.files.append(chosen.path)
        with falling_back(ToolError):
            assets = Assets(project.assets_path)
            restored = (assets.matching(tfm) or assets.targets)[0]
            found.direct.update(map(str.lower, assets.direct_dependencies(restored)))
            for library in assets.libraries(restored):
                found.direct.update(map(str.lower, library.dependencies if library.type == "project" else ()))
                places = (inside(root, library.path or "") for root in assets.package_folders)
                folder = next((each for each in places if each and is_folder(each)), None)
                if library.type == "package" and folder:
                    package = self._packages.setdefault(folder, Package(library.name, folder.name, folder))
                    found.packages[library.name.lower()] = package
                    if package.assets(tfm).to_inspect and not library.compile:
                        found.hidden_packages.add(library.name.lower())
        return found

    def _shared_frameworks(self, project: Project, build: Build) -> list[str]:
        """A package can bring ASP.NET Core along, which then shows only in what the build references."""
        declared = [name for each in self._workspace.reach(project) for name in each.shared_frameworks]
        packaged = {each.name for each in project.restore.packages} if project.restore else set()
        names = {each.name for each in self._load(build.path).references} - packaged
        return declared + [f"{_ASP_NET}.App"] * any(name.startswith(_ASP_NET) for name in names)

    def _packs(self, target: TargetFramework, shared: list[str], feeds: Feeds) -> list[Path]:
        """One that is not installed is a package, as it is for the SDK."""
        folders = []
        for name in pack_names(target, shared):
            if pack := find_pack(name, target, dotnet_roots(), self._watch, self._caches):
                folders.append(pack.folder)
                continue
            try:
                query = PackageQuery(f"{name}.Ref", ".".join(map(str, (*target.version, "*"))))
                folders.append(find_package(query, feeds).folder / "ref" / target.moniker)
            except ToolError as error:
                error.message = f"The reference assemblies of {target.moniker} are not installed. {error.message}"
                error.suggestion = f"Check the name, or install the SDK for {target.moniker}."
                raise
        return folders

    def _with_package(self, old: Surroundings, package: Package, plan: Moves, feeds: Feeds) -> Surroundings:
        """With the dependencies that it raises or adds, and without those that only its old version brought."""
        packages = old.packages | {package.id.lower(): package}
        moved = [package]
        for dependent in moved:  # Grows as it is read.
            for name, requirement in dependent.dependencies(old.tfm).items():
                present = packages.get(name.lower())
                if (present and allows(requirement, present.version)) or name.lower() == package.id.lower():
                    continue
                if (name, requirement) not in self._dependencies:
                    self._dependencies[name, requirement] = dependency_package(name, requirement, feeds)
                needed = self._dependencies[name, requirement]
                if needed is None:
                    plan.remark(f"{dependent.declared_id} needs {name} {requirement}, which was not found.")
                elif not present or version_key(needed.version) > version_key(present.version):
                    packages[name.lower()] = needed
                    moved.append(needed)
                    if present:
                        plan.remark(f"{name} moves with it, from {present.version} to {needed.version}.")
        for other in packages.values():
            for name, requirement in other.dependencies(old.tfm).items():
                if name.lower() == package.id.lower() and not allows(requirement, package.version):
                    plan.remark(f"{other.declared_id} {other.version} wants {name} {requirement}.")
        kept = _reachable(packages, old.direct, old.tfm)
        dropped = _reachable(old.packages, old.direct, old.tfm) - kept
        return replace(old, packages={key: each for key, each in packages.items() if key not in dropped})


def _reachable(packages: dict[str, Package], roots: set[str], tfm: str) -> set[str]:
    pending, seen = list(roots), set(roots)
    for key in pending:  # Grows as it is read.
        needed = {name.lower() for name in packages[key].dependencies(tfm)} - seen if key in packages else set()
        pending += needed
        seen |= needed
    return seen


def _unused(package_id: str, restored: set[str]) -> ToolError:
    if package_id.lower() in map(str.lower, restored):
        message = f"No project that uses {package_id} has been built."
        return ToolError(ErrorCode.ASSEMBLY_NOT_FOUND, message, suggestion="Run dotnet build.", alternative_tools=[])
    similar = nearest(package_id, restored)
    return ToolError(
        ErrorCode.PACKAGE_NOT_FOUND,
        f"No restored project uses {package_id}, so there is nothing to upgrade.",
        suggestion=f"Check the id, or run dotnet build. To read it, give show_api within={package_id}@latest.",
        recommended_params={"candidates": similar} if similar else None,
    )
