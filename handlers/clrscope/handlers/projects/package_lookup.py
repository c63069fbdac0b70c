"""From a package id to an assembly, cached or fetched, or to an error that says what is there instead."""

from pathlib import Path
from typing import Any, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import Watch, is_folder, list_folder
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.feeds.feeds import Feeds
from clrscope.handlers.projects.monikers import parse_moniker
from clrscope.handlers.projects.nuget_cache import (
    is_package_id,
    package_ids,
    package_versions,
    packages_folder,
    pick_version,
)
from clrscope.handlers.projects.packages import Package, PackageAssets
from clrscope.handlers.projects.version_ranges import best_version, is_version, normalized

LATEST = "latest"
_MAX_LISTED = 10
_PACKAGING_FOLDERS = ("_rels", "package")


class PackageQuery(NamedTuple):
    id: str
    version: str | None = None
    """None means the highest that is cached, else `latest`, which is the newest stable one on the feeds."""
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


def find_package(query: PackageQuery, feeds: Feeds, watch: Watch | None = None) -> Package:
    """Raises PackageNotFound, VersionNotFound or FeedUnavailable. `watch` learns of later restores."""
    if not is_package_id(query.id):
        message = f"'{query.id[:120]}' is not a package id: ids have only letters, digits, '_', '.' and '-'."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
    root = packages_folder(feeds.near, watch)
    if watch:
        watch.add(root / query.id.lower())
    cached = package_versions(query.id, root)
    version = _version(query, cached, feeds)
    if version and (package := _obtain(query.id, version, root, feeds)):
        return package
    raise _not_found(query, cached, root, feeds)


def dependency_package(package_id: str, requirement: str, feeds: Feeds) -> Package | None:
    """The version that a restore takes for a package's dependency: the lowest that is allowed."""
    if not is_package_id(package_id):
        return None
    root = packages_folder(feeds.near)
    known = [*package_versions(package_id, root), *feeds.fetched_versions(package_id)]
    version = best_version(requirement, known)
    lowest = requirement.lstrip("[").partition(",")[0].rstrip("] ")
    if not (version and is_version(lowest) and version == normalized(lowest)):
        offered, failures = feeds.versions(package_id)
        version = best_version(requirement, [*known, *offered])
        if failures and not version:
            raise failures[0]
    return _obtain(package_id, version, root, feeds) if version else None


def _obtain(package_id: str, version: str, root: Path, feeds: Feeds) -> Package | None:
    if cached := pick_version(version, package_versions(package_id, root)):
        return Package(package_id, cached, root / package_id.lower() / cached)
    return feeds.fetch(package_id, version)


def _version(query: PackageQuery, cached: list[str], feeds: Feeds) -> str | None:
    asked = (query.version or "").strip().lower().removeprefix("v")
    if is_version(asked):
        return normalized(asked)
    if not asked and cached:
        return cached[0]
    here = sorted({*cached, *feeds.fetched_versions(query.id)}, key=version_key, reverse=True)
    if asked in ("", LATEST):
        newest, failures = feeds.newest(query.id)
        if failures:
            raise _unknown_newest(query, failures[0], list(dict.fromkeys(filter(None, (newest, *here)))))
        return newest or pick_version(None, here)
    offered, failures = feeds.versions(query.id)
    version = best_version(asked, [*here, *offered])
    if failures and not version:
        raise failures[0]
    return version


def _unknown_newest(query: PackageQuery, failure: ToolError, known: list[str]) -> ToolError:
    """The feed that failed may have a newer version than any other, so none is passed off as the newest."""
    if known:
        failure.message += f" So the newest {query.id} is unknown, but {query.id}@{known[0]} can be read."
        failure.recommended_params = {"candidates": known[:_MAX_LISTED]}
    return failure


def _not_found(query: PackageQuery, cached: list[str], root: Path, feeds: Feeds) -> ToolError:
    known = {*cached, *feeds.fetched_versions(query.id), *feeds.versions(query.id).value}
    versions = sorted(known, key=version_key, reverse=True)[:_MAX_LISTED]
    asked = feeds.asked(query.id)
    places = f"the NuGet cache at {root}" + (f" or the feeds ({', '.join(asked)})" if asked else "")
    if versions:
        code, candidates = ErrorCode.VERSION_NOT_FOUND, versions
        text = f"{query.id} {query.version} is not in {places}. These versions are: {', '.join(versions)}."
    else:
        code, text = ErrorCode.PACKAGE_NOT_FOUND, f"There is no package {query.id} in {places}."
        candidates = [each for each in nearest(query.id, package_ids(root=root)) if each != query.id.lower()]
    return ToolError(
        code,
        " ".join([text, *feeds.unasked(query.id)]),
        recommended_params={"candidates": candidates} if candidates else None,
        details=_details(query, root, versions),
    )


def package_assembly(package: Package, query: PackageQuery) -> PackageAssembly:
    """Raises AssemblyNotFound, when the package has no assembly for the query's framework."""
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
        details=_package_details(query, package),
    )


def _no_assemblies(query: PackageQuery, package: Package) -> ToolError:
    needed = package.dependencies(query.tfm)
    dependencies = list(needed)
    pinned = ", ".join(f"{name}@{requirement.replace(' ', '')}" for name, requirement in needed.items())
    elsewhere = sorted(map(str, package.folder.rglob("*.dll")))[:_MAX_LISTED]
    advice = "It is not a library. similarFiles lists any .dll that it has."
    folders = (path.name for path in list_folder(package.folder) if is_folder(path))
    held = ", ".join(f"{name}/" for name in folders if name not in _PACKAGING_FOLDERS) or "no folder of its own"
    recommended = {"candidates": dependencies, "similarFiles": elsewhere}
    return ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"{package.id} {package.version} has no assemblies in lib/ or ref/. It holds {held}.",
        suggestion=f"The code is in the packages that it depends on: {pinned}." if dependencies else advice,
        alternative_tools=[],
        recommended_params={key: value for key, value in recommended.items() if value} or None,
        details=_package_details(query, package),
    )


def _package_details(query: PackageQuery, package: Package) -> dict[str, Any]:
    root = package.folder.parents[1]
    return _details(query, root, package_versions(query.id, root), package)


def _details(query: PackageQuery, root: Path, versions: list[str], package: Package | None = None) -> dict[str, Any]:
    return {
        "packageId": query.id,
        "requestedVersion": query.version,
        "requestedTfm": query.tfm,
        "resolvedVersion": package.version if package else None,
        "cacheRoot": str(root),
        "availableVersions": versions,
        "availableTfms": package.frameworks if package else [],
    }
