"""An assembly, those given with it, and the places where their references are looked for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, is_folder, stamp_of
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.projects.build_inputs import BuildInputs, read_build_inputs
from clrscope.handlers.projects.feeds.dependencies import LateDependencies, late_dependencies
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.frameworks import (
    FrameworkResolution,
    TargetFramework,
    resolve_framework,
    target_framework,
)

# In a folder these are to be expected, and skipping them loses nothing.
_NOT_MANAGED = ("native", "apphost", "bundle")


class Unreadable(NamedTuple):
    path: Path
    problem: str


class Scope:
    """Holds one consistent view of the files. `watch` says when it is out of date."""

    def __init__(
        self, primary: Path, additional: Sequence[Path], load: Callable[[Path], Module], omitted: Collection[Path] = ()
    ) -> None:
        self._start(load, additional)
        self.open(primary)
        self.paths = list(dict.fromkeys([primary, *(each for each in self._expand(additional) if each not in omitted)]))
        """The files that a scan covers."""

    def _start(self, load: Callable[[Path], Module], additional: Sequence[Path]) -> None:
        self.watch = Watch()
        self.additional = tuple(additional)
        """Files and folders, as given."""
        self._load = load
        self._by_path: dict[Path, Assembly] = {}
        self._by_name: dict[str, Assembly | None] = {}
        self._has_file: dict[str, bool] = {}
        self._listings: dict[Path, dict[str, Path]] = {}

    @lazy
    def primary(self) -> Assembly:
        return self.open(self.paths[0])

    @lazy
    def assemblies(self) -> list[Assembly]:
        """Those of `paths` that open. A scan names the others."""
        return list(self.scan(Monitor(), []))

    @property
    def is_alone(self) -> bool:
        """Whether one assembly was named, and no more."""
        return not self.additional

    def libraries_naming(self, name: str) -> Iterator[list[Assembly]]:
        """For a scope of projects: the assemblies of their packages that may hold the name, then the framework's."""
        return iter(())

    def _expand(self, additional: Sequence[Path]) -> Iterable[Path]:
        for path in map(self.watch.add, additional):
            yield from map(self.watch.add, assemblies_in(path) if is_folder(path) else [path])

    @property
    def modules(self) -> list[Module]:
        return [assembly.module for assembly in list(self._by_path.values())]

    def open(self, path: Path) -> Assembly:
        if path not in self._by_path:
            module = self._load(path)
            self.watch.add(path, module.stamp)
            self._by_path.setdefault(path, Assembly(self, module))
        return self._by_path[path]

    def scan(self, monitor: Monitor, unreadable: list[Unreadable]) -> Iterable[Assembly]:
        """Each assembly of `paths`, with progress. One that cannot be opened is added to `unreadable`."""
        for path in monitor.track(self.paths, lambda each: each.name):
            try:
                yield self.open(path)
            except ToolError as error:
                if path in self.additional or (error.details or {}).get("reason") not in _NOT_MANAGED:
                    unreadable.append(Unreadable(path, error.message))

    @lazy
    def target(self) -> TargetFramework | None:
        return target_framework(self.primary.module)

    @lazy
    def _build_inputs(self) -> BuildInputs:
        return read_build_inputs(self.primary.path, self.target.moniker if self.target else None, self.watch)

    @lazy
    def framework(self) -> FrameworkResolution:
        return resolve_framework(self.primary.module, self.target, self._build_inputs.frameworks, self.watch)

    @lazy
    def _local_folders(self) -> list[Path]:
        return list(dict.fromkeys(path.parent for path in self.paths))

    @property
    def search_folders(self) -> list[Path]:
        """Every folder that references may come from, in order."""
        packages = (path.parent for path in self._build_inputs.assemblies)
        return list(dict.fromkeys([*self._local_folders, *packages, *self.framework.folders]))

    def _in_folder(self, folder: Path, name: str) -> Path | None:
        if folder not in self._listings:
            # Reversed, so that App.dll wins over the apphost App.exe.
            self._listings[folder] = {path.stem.lower(): path for path in reversed(assemblies_in(folder))}
        return self._listings[folder].get(name.lower())

    def candidates(self, name: str) -> Iterable[Path]:
        """Files that may hold the assembly of this simple name, best first."""
        yield from (path for path in self.paths if path.stem.lower() == name.lower())
        for folder in self._local_folders:
            if found := self._in_folder(folder, name):
                yield found
            elif name.isprintable() and Path(name).name == name:
                self.watch.add(folder / f"{name}.dll")  # To notice it being dropped in.
        yield from self.packaged_copies(name)
        yield from filter(None, (self._in_folder(folder, name) for folder in self.framework.folders))

    def packaged_copies(self, name: str) -> Iterable[Path]:
        """The assembly's files in the packages that the project restored."""
        named = (path for path in self._build_inputs.assemblies if path.stem.lower() == name.lower())
        return (path for path in named if is_file(self.watch.add(path)))

    def find(self, name: str) -> Assembly | None:
        """The assembly that a reference of this simple name resolves to."""
        key = name.lower()
        if key not in self._by_name:
            self._by_name[key] = self.primary if self._is_primary(name) else self._first_readable(name)
        return self._by_name[key]

    def _first_readable(self, name: str) -> Assembly | None:
        found = next(self.readable(name), None)
        if found is None and self._late_dependencies and (path := self._late_dependencies.supply(name)):
            return self.open(path)
        return found

    @lazy
    def _late_dependencies(self) -> LateDependencies | None:
        return late_dependencies(self.paths[0]) if self.paths else None

    def _is_primary(self, name: str) -> bool:
        return name.lower() == self.primary.name.lower()

    def readable(self, name: str) -> Iterator[Assembly]:
        """Each of the `candidates` that opens."""
        for path in self.candidates(name):
            try:
                yield self.open(path)
            except ToolError:
                self.watch.add(path)

    def unresolved(self, assembly: Assembly) -> list[str]:
        """Direct references with no usable file."""
        return sorted({each.name for each in assembly.module.references if not self._can_find(each.name)})

    def _can_find(self, name: str) -> bool:
        if name.lower() in self._by_name:
            return self._by_name[name.lower()] is not None
        if name not in self._has_file:
            # Opening every reference would cost more than most answers do.
            self._has_file[name] = any((stamp := stamp_of(path)) and stamp.size for path in self.candidates(name))
        return self._has_file[name] or bool(self._late_dependencies and self._late_dependencies.may_supply(name))
