"""Turns `Id@version` or a .nupkg file into an assembly, with the feeds and the framework of the workspace."""

import os
from pathlib import Path

from clrscope.handlers.base.files import Watch, is_file, is_folder
from clrscope.handlers.projects.feeds.feeds import Feeds
from clrscope.handlers.projects.monikers import modern_first
from clrscope.handlers.projects.package_lookup import PackageAssembly, PackageQuery, find_package, package_assembly
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.projects.workspace.index import Workspace
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.workspace import open_workspace


def workspace_feeds(context: Context, workspace: Workspace | None = None) -> Feeds:
    """A restore reads nuget.config from each project's folder upward, so the search starts where all of them meet."""
    workspace = workspace or open_workspace(context)
    near = context.services.options.workspace_root
    if workspace.projects:
        place = workspace.places[0]
        near = place if is_folder(place) else place.parent
        if inside := [each.path.parent for each in workspace.projects if each.path.is_relative_to(near)]:
            near = Path(os.path.commonpath(inside))
    return Feeds(near, context.monitor)


def is_package_file(path: Path) -> bool:
    return path.suffix.lower() == ".nupkg" and is_file(path)


def locate_package(query: PackageQuery, context: Context) -> PackageAssembly:
    """A cached response ends when another version of the package is restored."""
    return _for_workspace(find_package(query, workspace_feeds(context), Watch()), query.tfm, query.version, context)


def locate_package_file(path: Path, context: Context) -> PackageAssembly:
    return _for_workspace(workspace_feeds(context).open_file(path), None, None, context)


def workspace_frameworks(context: Context) -> list[str]:
    """The most modern first."""
    return modern_first({each.framework for each in open_workspace(context).projects if each.framework})


def _for_workspace(package: Package, tfm: str | None, version: str | None, context: Context) -> PackageAssembly:
    if not tfm and len(package.frameworks) != 1:
        tfm = next((each for each in workspace_frameworks(context) if package.assets(each).to_inspect), None)
    return package_assembly(package, PackageQuery(package.id, version, tfm))
