"""The packages that a project asks for, and the files that they came to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, is_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.assets import Assets
from clrscope.handlers.projects.documents import read_xml
from clrscope.handlers.projects.msbuild.evaluator import Build, EvaluatedProject
from clrscope.handlers.projects.nuget_cache import configured_folder, is_package_id, package_versions, packages_folder
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.projects.paths import as_on_disk, written_path
from clrscope.handlers.projects.version_ranges import best_version, is_version


class Resolution(NamedTuple):
    version: str
    assemblies: list[Path]
    folder: Path | None = None


@dataclass
class PackageReference:
    name: str
    version: str
    """As asked for: a version, a range, or empty."""
    frameworks: list[str] = field(default_factory=list)
    resolved_version: str | None = None
    """None if the package is not on this machine."""
    assemblies: list[Path] = field(default_factory=list)
    """What the project compiles against."""
    kind: Literal["analyzer", "analyzerAndLibrary"] | None = None


def package_references(project: EvaluatedProject, watch: Watch) -> list[PackageReference]:
    """Over every target framework. A package appears again for each other version that a framework gets."""
    merged: dict[tuple[str, str, str | None], PackageReference] = {}
    for build in project.first_configuration:
        for name, version, resolution in _resolve(project.path, build, watch):
            resolved, assemblies, folder = resolution or (None, [], None)
            reference = merged.setdefault(
                (name.lower(), version, resolved), PackageReference(name, version, [], resolved)
            )
            reference.frameworks = list(dict.fromkeys([*reference.frameworks, build.framework]))
            reference.assemblies = list(dict.fromkeys([*reference.assemblies, *assemblies]))
            if folder and is_folder(folder / "analyzers"):
                reference.kind = "analyzerAndLibrary" if reference.assemblies else "analyzer"
    return list(merged.values())


def _resolve(project: Path, build: Build, watch: Watch) -> Iterator[tuple[str, str, Resolution | None]]:
    chosen = build.snapshot.get("RestorePackagesPath")
    cache = written_path(project.parent, chosen) if chosen else packages_folder(project.parent, watch)
    restored = _restored(project, build, watch)
    for name, version in _declared(build):
        asked, resolution = restored.get(name.lower(), (None, None))
        # The project may have been edited since it was restored.
        if version and _bounds(asked or "") != _bounds(version):
            resolution = None
        yield name, version, resolution or _in_cache(name, version, build.framework, cache, watch)
    if is_file(config := watch.add(as_on_disk(project.parent / "packages.config"))):
        for entry in read_xml(config, "packages").named("package"):
            name, version = entry.get("id"), entry.get("version")
            installed = _installed(name, version, project, build, watch)
            yield name, version, installed or _in_cache(name, f"[{version}]", build.framework, cache, watch)


def _declared(build: Build) -> Iterator[tuple[str, str]]:
    snapshot = build.snapshot
    is_central = snapshot.get("ManagePackageVersionsCentrally").lower() == "true"
    central = {item.identity.lower(): item.get("Version") for item in snapshot.items_of("PackageVersion") if is_central}
    for item in snapshot.items_of("PackageReference"):
        if item.get("IsImplicitlyDefined").lower() != "true":
            override = item.get("VersionOverride") if is_central else ""
            yield item.identity, override or item.get("Version") or central.get(item.identity.lower(), "")


def _bounds(requirement: str) -> set[object]:
    """The same for `1.0` and `[1.0.0, )`, which is how a restore records it."""
    return {version_key(part) for part in re.findall(r"[^\s,\[\]()]+", requirement)}


def _restored(project: Path, build: Build, watch: Watch) -> dict[str, tuple[str | None, Resolution]]:
    """By lower-case id: the range that the last restore was given, and its result if that is still on disk."""
    path = written_path(project.parent, build.snapshot.get("ProjectAssetsFile"))
    found = {}
    with falling_back(ToolError):  # Without a usable assets file, the cache is searched instead.
        assets = Assets(watch.add(path))
        for target in assets.matching(build.framework)[:1]:
            asked = {name.lower(): text for name, text in assets.direct_dependencies(target).items()}
            for library in assets.libraries(target):
                folders = library.files([""], assets.package_folders) if library.name.lower() in asked else []
                if folders and is_folder(watch.add(folders[0])):
                    resolution = Resolution(
                        library.version, library.files(library.compile, assets.package_folders), folders[0]
                    )
                    found[library.name.lower()] = asked[library.name.lower()], resolution
    return found


def _in_cache(name: str, requirement: str, framework: str, cache: Path, watch: Watch) -> Resolution | None:
    if not is_package_id(name):
        return None
    watch.add(cache / name.lower())
    versions = package_versions(name, cache)
    # A plain version is a lower bound, but a restore takes exactly that one when a feed has it.
    version = best_version(f"[{requirement}]" if is_version(requirement) else requirement, versions)
    return _resolution(Package(name, version, cache / name.lower() / version), framework) if version else None


def _installed(name: str, version: str, project: Path, build: Build, watch: Watch) -> Resolution | None:
    """packages.config installs into <solution>/packages/<id>.<version>, which the references' hint paths name."""
    if not (is_package_id(name) and is_version(version)):
        return None
    wanted = f"{name}.{version}".lower()
    hinted = [written_path(project.parent, item.get("HintPath")) for item in build.snapshot.items_of("Reference")]
    if own := [path for path in hinted if wanted in map(str.lower, path.parts) and is_file(watch.add(path))]:
        return Resolution(version, own)
    roots = [
        configured_folder("repositoryPath", project.parent, watch),
        *(each / "packages" for each in project.parents),
    ]
    for root in filter(None, roots):
        if is_folder(watch.add(root)) and is_folder(folder := as_on_disk(root / wanted)):
            return _resolution(Package(name, version, folder), build.framework)
    return None


def _resolution(package: Package, framework: str) -> Resolution:
    group = package.assets(framework).compile
    return Resolution(package.version, group.assemblies if group else [], package.folder)
