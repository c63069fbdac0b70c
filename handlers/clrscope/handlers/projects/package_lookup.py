"""From a package id to an assembly in the NuGet cache, or to an error that says what is there instead."""

from pathlib import Path
from typing import Any, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import Watch
from clrscope.handlers.projects.monikers import parse_moniker
from clrscope.handlers.projects.nuget_cache import (
    is_package_id,
    package_ids,
    package_versions,
    packages_folder,
    pick_version,
)
from clrscope.handlers.projects.packages import Package, PackageAssets

_MAX_LISTED = 10


class PackageQuery(NamedTuple):
    id: str
    version: str | None = None
    """None means the highest that is cached."""
    tfm: str | None = None
    """None means the package's most modern one."""

    @classmethod
    def parse(cls, text: str) -> "PackageQuery | None":
        """`Id`, `Id@version` or `Id@version/tfm`. None for any other text."""
        package_id, _, rest = text.strip().partition("@")
        version, _, tfm = rest.partition("/")
        if not is_package_id(package_id) or "\\" in rest or "/" in tfm or rest.lower().endswith((".dll", ".exe")):
            return None
        return cls(package_id, version or None, tfm or None)


class PackageAssembly(NamedTuple):
    package: Package
    tfm: str
    """The folder that `path` is in."""
    path: Path
    """The main assembly: from lib/, or from ref/ if lib/ has none."""
    others: list[Path]
    assets: PackageAssets


def find_package(query: PackageQuery, watch: Watch | None = None) -> Package:
    """Raises PackageNotFound or VersionNotFound. `watch` learns of versions that are added later."""
    if not is_package_id(query.id):
        message = f"'{query.id[:120]}' is not a package id: ids have only letters, digits, '_', '.' and '-'."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
    root = packages_folder(watch=watch)
    if watch:
        watch.add(root / query.id.lower())
    versions = package_versions(query.id, root)
    if not versions:
        similar = [each for each in nearest(query.id, package_ids(root=root)) if each != query.id.lower()]
        raise ToolError(
            ErrorCode.PACKAGE_NOT_FOUND,
            f"The NuGet cache at {root} has no package {query.id}.",
            recommended_params={"candidates": similar} if similar else None,
            details=_details(query),
        )
    version = pick_version(query.version, versions)
    if version is None:
        raise ToolError(
            ErrorCode.VERSION_NOT_FOUND,
            f"{query.id} {query.version} is not cached. These versions are: {', '.join(versions[:_MAX_LISTED])}.",
            recommended_params={"candidates": versions[:_MAX_LISTED]},
            details=_details(query),
        )
    return Package(query.id, version, root / query.id.lower() / version)


def find_package_assembly(query: PackageQuery, watch: Watch | None = None) -> PackageAssembly:
    """Also raises AssemblyNotFound, when the package has no assembly for the framework."""
    package = find_package(query, watch)
    if not package.frameworks:
        raise _no_assemblies(query, package)
    tfm = (query.tfm or "").strip() or package.frameworks[0]
    assets = package.assets(tfm)
    if group := assets.to_inspect:
        return PackageAssembly(package, group.tfm, group.assemblies[0], group.assemblies[1:], assets)
    if assets.compile:
        problem = f"has only a _._ placeholder for {tfm}: that framework, or a dependency, already holds its types"
    else:
        problem = f"has nothing that {tfm} can use" + ("" if parse_moniker(tfm) else ", which is not a framework name")
    raise ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"{package.id} {package.version} {problem}. It has assemblies for {', '.join(package.frameworks)}.",
        suggestion="Ask for one of the candidates as the target framework, or for none.",
        alternative_tools=[],
        recommended_params={"candidates": package.frameworks},
        details=_details(query, package),
    )


def _no_assemblies(query: PackageQuery, package: Package) -> ToolError:
    dependencies = list(package.dependencies(query.tfm))
    elsewhere = sorted(map(str, package.folder.rglob("*.dll")))[:_MAX_LISTED]
    advice = "It holds only build files, tools, analyzers or content. similarFiles lists any .dll among them."
    recommended = {"candidates": dependencies, "similarFiles": elsewhere}
    return ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"{package.id} {package.version} has no assemblies in lib/ or ref/.",
        suggestion="Look in the packages that it depends on, which are the candidates." if dependencies else advice,
        alternative_tools=[],
        recommended_params={key: value for key, value in recommended.items() if value} or None,
        details=_details(query, package),
    )


def _details(query: PackageQuery, package: Package | None = None) -> dict[str, Any]:
    return {
        "packageId": query.id,
        "requestedVersion": query.version,
        "requestedTfm": query.tfm,
        "resolvedVersion": package.version if package else None,
        "cacheRoot": str(packages_folder()),
        "availableVersions": package_versions(query.id),
        "availableTfms": package.frameworks if package else [],
    }
