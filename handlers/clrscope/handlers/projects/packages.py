"""One unpacked package: its target frameworks, its assemblies and its dependencies."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, is_folder, list_folder
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.projects.documents import Element, read_xml
from clrscope.handlers.projects.monikers import ANY, CLASSIC, modern_first, nearest_framework, sdk_fallbacks
from clrscope.handlers.projects.nuget_cache import package_versions
from clrscope.handlers.projects.version_ranges import best_version

PLACEHOLDER = "_._"
"""Stands in a folder to say that the framework is supported and needs no assembly."""


class AssetGroup(NamedTuple):
    tfm: str
    assemblies: list[Path]
    """The package's main assembly first. Empty where there is only a placeholder."""


class PackageAssets(NamedTuple):
    compile: AssetGroup | None
    """From ref/, else from lib/. None if no folder suits the framework."""
    runtime: AssetGroup | None
    """From lib/."""
    is_fallback: bool = False
    """Only the SDK's fallback to .NET Framework made these usable."""

    @property
    def to_inspect(self) -> AssetGroup | None:
        """lib/ has the method bodies, so ref/ is only for when lib/ has nothing."""
        return next((group for group in (self.runtime, self.compile) if group and group.assemblies), None)


@dataclass(frozen=True)
class Package:
    id: str
    version: str
    folder: Path

    @lazy
    def _groups(self) -> dict[str, dict[str, list[Path]]]:
        groups: dict[str, dict[str, list[Path]]] = {"ref": {}, "lib": {}}
        for parent in list_folder(self.folder):
            if parent.name.lower() in groups and is_folder(parent):
                # NuGet reads files directly in lib/ as built for any .NET Framework.
                folders = {CLASSIC: parent} | {each.name: each for each in list_folder(parent) if is_folder(each)}
                for tfm, folder in folders.items():
                    assemblies = [path for path in assemblies_in(folder) if is_file(path)]
                    if assemblies or is_file(folder / PLACEHOLDER):
                        groups[parent.name.lower()][tfm] = self._main_first(assemblies)
        return groups

    def _main_first(self, assemblies: Iterable[Path]) -> list[Path]:
        wanted = self.id.lower()

        def rank(path: Path) -> tuple[bool, bool, int]:
            name = path.stem.lower()
            return name != wanted, name not in wanted and wanted not in name, abs(len(name) - len(wanted))

        return sorted((path for path in assemblies if not path.stem.lower().endswith(".resources")), key=rank)

    @property
    def frameworks(self) -> list[str]:
        """Those that have assemblies, most modern first."""
        return modern_first(tfm for group in self._groups.values() for tfm, assemblies in group.items() if assemblies)

    def assets(self, tfm: str) -> PackageAssets:
        """What a project for `tfm` gets."""
        for attempt in (tfm, *sdk_fallbacks(tfm)):
            reference, runtime = self._nearest("ref", attempt), self._nearest("lib", attempt)
            if reference or runtime:
                return PackageAssets(reference or runtime, runtime, attempt != tfm)
        return PackageAssets(None, None)

    def _nearest(self, kind: str, tfm: str) -> AssetGroup | None:
        groups = self._groups[kind]
        name = tfm if tfm in groups else nearest_framework(tfm, groups)
        return AssetGroup(name, groups[name]) if name else None

    @lazy
    def _nuspec(self) -> Element | None:
        try:
            return read_xml(self.folder / f"{self.id.lower()}.nuspec", "package")
        except ToolError:
            return None

    @property
    def declared_id(self) -> str:
        """The id in the letter case that its authors gave it."""
        names = (element.text for element in self._nuspec.descendants("id")) if self._nuspec else ()
        return next((name for name in names if name.lower() == self.id.lower()), self.id)

    def dependencies(self, tfm: str | None = None) -> dict[str, str]:
        """Ids and version ranges, for a project of that framework or else the most modern one."""
        listed = next(self._nuspec.descendants("dependencies"), None) if self._nuspec else None
        if listed is None:
            return {}
        groups = {group.get("targetFramework") or ANY: group for group in listed.named("group")} or {ANY: listed}
        name = nearest_framework(tfm, groups) if tfm else modern_first(groups)[0]
        entries = groups[name].named("dependency") if name else []
        return {entry.get("id"): entry.get("version") or "0.0.0" for entry in entries}


def package_holding(assembly: Path) -> Package | None:
    """For a path of the form <cache>/<id>/<version>/lib/<tfm>/<file>."""
    for folder in list(assembly.parents)[1:5]:
        if is_file(folder / f"{folder.parent.name}.nuspec"):
            return Package(folder.parent.name, folder.name, folder)
    return None


def cached_dependencies(package: Package, tfm: str, watch: Watch) -> list[Package]:
    """Everything that the package depends on and its cache holds. As in a restore, the nearest demand wins."""
    root = package.folder.parent.parent
    found, seen = [package], {package.id.lower()}
    for dependent in found:  # Grows as it is walked.
        for package_id, requirement in dependent.dependencies(tfm).items():
            if package_id.lower() in seen:
                continue
            seen.add(package_id.lower())
            if version := best_version(requirement, package_versions(package_id, root)):
                found.append(Package(package_id, version, root / package_id.lower() / version))
            else:
                watch.add(root)  # To notice it being restored.
    return found[1:]
