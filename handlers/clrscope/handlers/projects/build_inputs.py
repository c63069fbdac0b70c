"""What the files around a built assembly say about its references."""

from dataclasses import dataclass, field
from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.assets import Assets, find_assets_file
from clrscope.handlers.projects.monikers import parse_moniker
from clrscope.handlers.projects.nuget_cache import packages_folder
from clrscope.handlers.projects.packages import Package, cached_dependencies, package_holding
from clrscope.handlers.projects.runtime_files import deps_path, read_deps, read_runtime_config, runtime_config_path


@dataclass
class BuildInputs:
    assemblies: list[Path] = field(default_factory=list)
    """Package assemblies that the project compiled against."""
    frameworks: list[str] = field(default_factory=list)
    """Shared frameworks, such as Microsoft.AspNetCore.App."""


def read_build_inputs(assembly: Path, framework: str | None, watch: Watch) -> BuildInputs:
    """A file that cannot be read adds nothing; what it would have supplied then shows as unresolved."""
    inputs = BuildInputs()
    with falling_back(ToolError):
        config = read_runtime_config(watch.add(runtime_config_path(assembly)))
        inputs.frameworks += [each.name for each in config.frameworks]
    with falling_back(ToolError):
        if assets_path := find_assets_file(assembly, watch):
            _add_restored(inputs, Assets(assets_path), framework)
        elif package := package_holding(assembly):
            folder = assembly.parent.name
            _add_package_dependencies(inputs, package, folder if parse_moniker(folder) else framework or "", watch)
        elif is_file(watch.add(deps_path(assembly))):
            roots = [packages_folder()]
            for library in read_deps(deps_path(assembly)).libraries:
                inputs.assemblies += library.files(library.runtime, roots)
    return inputs


def _add_restored(inputs: BuildInputs, assets: Assets, framework: str | None) -> None:
    target = (assets.matching(framework or "") or assets.targets)[0]
    inputs.frameworks += assets.framework_references(target)
    for library in assets.libraries(target):
        inputs.assemblies += library.files([*library.compile, *library.runtime], assets.package_folders)


def _add_package_dependencies(inputs: BuildInputs, package: Package, tfm: str, watch: Watch) -> None:
    for dependency in cached_dependencies(package, tfm, watch):
        if group := dependency.assets(tfm).compile:
            inputs.assemblies += group.assemblies
