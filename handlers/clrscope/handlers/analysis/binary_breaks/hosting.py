"""The assemblies that the .NET host would give a program, by its deps.json and runtimeconfig.json."""

import platform
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.analysis.binary_breaks.shared_frameworks import roll_forward
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.projects.libraries import ResolvedLibrary
from clrscope.handlers.projects.paths import inside
from clrscope.handlers.projects.runtime_files import (
    Deps,
    SharedFramework,
    deps_path,
    read_deps,
    read_runtime_config,
    runtime_config_path,
)
from clrscope.handlers.toolchain.dotnet import version_folders
from clrscope.handlers.types.frameworks import BASE_FRAMEWORK, installations
from clrscope.handlers.types.scope import Scope

_MAX_CANDIDATES = 20
_SYSTEMS = {"win32": ("win",), "darwin": ("osx", "unix")}
_ARCHITECTURES = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}


class LoadedFramework(NamedTuple):
    wanted: SharedFramework
    folder: Path | None
    """What references are checked against. If the host would refuse to start, the nearest that is installed."""
    is_accepted: bool


class Listed(NamedTuple):
    """An assembly that deps.json names for this platform."""

    path: Path
    library: ResolvedLibrary


def runtime_identifiers() -> list[str]:
    """This machine's, most specific first."""
    machine = platform.machine().lower()
    architecture = _ARCHITECTURES.get(machine, machine)
    systems = _SYSTEMS.get(sys.platform, ("linux", "unix"))
    return [*(rid for system in systems for rid in (f"{system}-{architecture}", system)), "any"]


class HostedScope(Scope):
    """Finds only what would load. A file that deps.json leaves out does not, even beside the program."""

    def __init__(self, entry: Path, load: Callable[[Path], Module]) -> None:
        super().__init__(entry, (), load)
        self.folder = self.watch.add(entry.parent)
        self.config = read_runtime_config(self.watch.add(runtime_config_path(entry)))
        self.deps = read_deps(path) if is_file(path := self.watch.add(deps_path(entry))) else None
        self.listed: dict[str, Listed] = {}
        self.other_platforms: dict[str, list[str]] = {}
        """By lower-case name, the runtime identifiers for which deps.json has the assembly."""
        self.beside = {path.stem.lower(): path for path in reversed(assemblies_in(self.folder))}
        if self.deps:
            self._read_listed(self.deps)
        self.frameworks = self._find_frameworks()
        self._shared: dict[str, Path] = {}
        for each in self.frameworks:
            self._shared |= {path.stem.lower(): path for path in (assemblies_in(each.folder) if each.folder else ())}
        self.paths = list(dict.fromkeys([entry, *self._own_files()]))

    def _read_listed(self, deps: Deps) -> None:
        for library in deps.libraries:
            specific = library.runtime_by_platform
            rid = next((rid for rid in runtime_identifiers() if rid in specific), None)
            # The host looks for a portable asset by its file name alone.
            for relative in specific[rid] if rid else [each.rpartition("/")[2] for each in library.runtime]:
                if path := inside(self.folder, relative):
                    self.listed[path.stem.lower()] = Listed(self.watch.add(path), library)
            for other, files in specific.items():
                for relative in files:
                    self.other_platforms.setdefault(Path(relative).stem.lower(), []).append(other)

    def _find_frameworks(self) -> list[LoadedFramework]:
        wanted = list(self.config.frameworks)
        if wanted and all(each.name != BASE_FRAMEWORK for each in wanted):
            wanted.insert(0, SharedFramework(BASE_FRAMEWORK, wanted[0].version))
        # One installation supplies them all.
        attempts = [[self._framework(root, each) for each in wanted] for root in installations(self.primary.path)]
        absent = [LoadedFramework(each, None, False) for each in wanted]
        return max(
            attempts, key=lambda found: sum(each.is_accepted + bool(each.folder) for each in found), default=absent
        )

    def _framework(self, root: Path, wanted: SharedFramework) -> LoadedFramework:
        installed = version_folders(self.watch.add(root / "shared" / wanted.name))
        accepted = roll_forward(wanted, self.config.roll_forward, installed)
        return LoadedFramework(wanted, accepted or roll_forward(wanted, "major", installed), accepted is not None)

    def _own_files(self) -> Iterable[Path]:
        """Those to check: the program's own and its packages', unless the framework's copy takes their place."""
        if self.deps is None:
            names: Iterable[str] = self.beside
        else:
            names = (name for name, each in self.listed.items() if each.library.type != "runtimepack")
        return (path for name in names for path in self.candidates(name) if path != self._shared.get(name))

    def candidates(self, name: str) -> Iterable[Path]:
        key = name.lower()
        own = self.beside.get(key) if self.deps is None else self.listed[key].path if key in self.listed else None
        shared = self._shared.get(key)
        if own and is_file(own) and not (shared and self._version(shared) >= self._version(own)):
            return [own]
        return [shared] if shared else []

    def _version(self, path: Path) -> tuple[int, ...]:
        try:
            return self.open(path).module.identity.version
        except ToolError:
            return ()


def program_scope(entry: Path, load: Callable[[Path], Module]) -> Scope:
    """As the host would load it. With no runtimeconfig.json, its folder as it is."""
    config = runtime_config_path(entry)
    scope = HostedScope(entry, load) if is_file(config) else Scope(entry, [entry.parent], load)
    scope.watch.add(config)
    return scope


def entry_assembly(folder: Path) -> Path:
    """The one program in an output folder, else the one library that was built there."""
    files = assemblies_in(folder)
    libraries = [each for each in files if each.suffix.lower() == ".dll"]
    for found in (
        [each for each in libraries if is_file(runtime_config_path(each))],
        [each for each in libraries if is_file(deps_path(each))],
        [each for each in files if each.suffix.lower() == ".exe"],
        files,
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise ToolError(
                ErrorCode.INVALID_ARGUMENT,
                f"{folder} holds several assemblies that could be the program.",
                suggestion="Pass the entry assembly, which is one of the candidates, as assemblyPath.",
                recommended_params={"candidates": [str(each) for each in found[:_MAX_CANDIDATES]]},
            )
    raise ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"{folder} holds no assemblies.",
        suggestion="Pass the output folder itself, such as bin/Debug/net8.0.",
    )
