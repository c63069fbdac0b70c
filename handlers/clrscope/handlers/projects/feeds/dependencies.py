"""The dependencies of a fetched package, which are fetched only when one of their types is needed."""

import threading
from pathlib import Path

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.projects.feeds.feeds import Feeds
from clrscope.handlers.projects.feeds.store import receipt_of
from clrscope.handlers.projects.monikers import ANY, parse_moniker
from clrscope.handlers.projects.package_lookup import dependency_package
from clrscope.handlers.projects.packages import Package, package_holding


class LateDependencies:
    def __init__(self, package: Package, tfm: str, workspace: Path) -> None:
        self._tfm = tfm
        self._workspace = workspace
        self._lock = threading.Lock()
        self._seen = {package.id.lower()}
        self._waiting: dict[str, str] = {}
        self._assemblies: dict[str, Path] = {}
        self._expect(package)

    def _expect(self, package: Package) -> None:
        """As in a restore, the nearest demand wins."""
        for package_id, requirement in package.dependencies(self._tfm).items():
            if package_id.lower() not in self._seen:
                self._seen.add(package_id.lower())
                self._waiting[package_id.lower()] = requirement

    def may_supply(self, name: str) -> bool:
        """Without asking a feed."""
        feeds = Feeds(self._workspace, Monitor())
        return name.lower() in self._assemblies or any(
            feeds.can_ask_for(each) or feeds.fetched_versions(each) for each in list(self._waiting)
        )

    def supply(self, name: str) -> Path | None:
        """Fetches until the assembly turns up, the likeliest id first. Raises FeedUnavailable."""
        wanted, feeds = name.lower(), Feeds(self._workspace, Monitor())
        with self._lock:
            while wanted not in self._assemblies and self._waiting:
                likeliest = max(self._waiting, key=lambda each: _likeness(each, wanted))
                package = dependency_package(likeliest, self._waiting[likeliest], feeds)
                del self._waiting[likeliest]
                if package:
                    self._expect(package)
                    group = package.assets(self._tfm).to_inspect
                    self._assemblies |= {path.stem.lower(): path for path in (group.assemblies if group else ())}
            return self._assemblies.get(wanted)


def late_dependencies(assembly: Path) -> LateDependencies | None:
    """None unless the assembly is one of a fetched package."""
    package = package_holding(assembly)
    if package is None or (receipt := receipt_of(package.folder)) is None:
        return None
    folder = assembly.parent.name
    tfm = folder if folder != "lib" and parse_moniker(folder) else ANY
    return LateDependencies(package, tfm, Path(receipt.workspace))


def _likeness(package_id: str, assembly_name: str) -> tuple[int, int]:
    parts = set(package_id.split("."))
    return len(parts.intersection(assembly_name.split("."))), -len(parts)
