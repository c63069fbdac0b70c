"""The assemblies that one build of a project binds to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.types.scope import Scope

Load = Callable[[Path], Module]


class Binding(NamedTuple):
    code: Path
    api: Path | None
    """What the compiler is given. None for an assembly that is only there at run time."""
    package: Package | None = None


@dataclass
class Surroundings:
    """What a project is compiled and run among."""

    tfm: str
    framework_folders: list[Path]
    packages: dict[str, Package] = field(default_factory=dict)
    """By lower-case id."""
    direct: set[str] = field(default_factory=set)
    """The ids that the project, or a project below it, asks for itself."""
    hidden_packages: set[str] = field(default_factory=set)
    """Those whose assemblies the project may not compile against."""
    files: list[Path] = field(default_factory=list)
    """Other projects' builds, and assemblies that are referenced directly."""

    def bindings(self, load: Load) -> dict[str, Binding]:
        """By lower-case assembly name. Where a package and the framework both have one, the higher version wins."""
        found: dict[str, Binding] = {}
        in_framework = (path for folder in self.framework_folders for path in assemblies_in(folder))
        for each in (*(Binding(path, path) for path in (*self.files, *in_framework)), *self._packaged()):
            held = found.setdefault(name := each.code.stem.lower(), each)
            if held is not each and held.code not in self.files:
                with falling_back(ToolError):
                    if load(each.code).identity.version > load(held.code).identity.version:
                        found[name] = each
        return {name: each for name, each in found.items() if is_file(each.code)}

    def _packaged(self) -> Iterator[Binding]:
        for key, package in self.packages.items():
            compiled, runtime, _ = package.assets(self.tfm)
            api = _by_name(compiled.assemblies if compiled and key not in self.hidden_packages else ())
            for name, path in (api | _by_name(runtime.assemblies if runtime else ())).items():
                yield Binding(path, api.get(name), package)


def _by_name(paths: Iterable[Path]) -> dict[str, Path]:
    return {path.name.lower(): path for path in paths}


class BoundScope(Scope):
    """Resolves each reference to its binding, and to nothing else."""

    def __init__(self, primary: Path, bindings: dict[str, Binding], load: Load) -> None:
        super().__init__(primary, (), load)
        self.bindings = bindings

    @property
    def search_folders(self) -> list[Path]:
        packages_first = sorted(self.bindings.values(), key=lambda each: each.package is None)
        return list(dict.fromkeys(each.code.parent for each in packages_first))

    def candidates(self, name: str) -> Iterable[Path]:
        return [self.bindings[name.lower()].code] if name.lower() in self.bindings else []
