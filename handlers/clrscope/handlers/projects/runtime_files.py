"""The deps.json and runtimeconfig.json that a build writes beside a program."""

from pathlib import Path
from typing import Any, NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.documents import malformed, object_at, read_json, text_at
from clrscope.handlers.projects.libraries import ResolvedLibrary, read_libraries
from clrscope.handlers.projects.paths import inside


class SharedFramework(NamedTuple):
    name: str
    version: str


class RuntimeConfig(NamedTuple):
    tfm: str | None
    frameworks: list[SharedFramework]
    """Those that must be installed. Empty for a self-contained program."""
    roll_forward: str | None


class Deps(NamedTuple):
    path: Path
    target: str
    """Such as `.NETCoreApp,Version=v8.0/linux-x64`."""
    libraries: list[ResolvedLibrary]

    def assemblies(self, library: ResolvedLibrary, package_folders: list[Path]) -> list[Path]:
        """The library's runtime assemblies that exist: beside the program, else in a cache."""
        found = []
        for relative in library.runtime:
            beside = inside(self.path.parent, relative.rpartition("/")[2])
            places = filter(None, (beside, *library.files([relative], package_folders)))
            found += [path for path in places if is_file(path)][:1]
        return found


def runtime_config_path(assembly: Path) -> Path:
    return assembly.with_suffix(".runtimeconfig.json")


def deps_path(assembly: Path) -> Path:
    return assembly.with_suffix(".deps.json")


def read_runtime_config(path: Path) -> RuntimeConfig:
    """Raises InvalidProjectFile if the file is missing or malformed."""
    options = object_at(read_json(path), "runtimeOptions")
    return RuntimeConfig(
        text_at(options, "tfm"),
        _frameworks([options.get("framework")]) + _frameworks(options.get("frameworks")),
        text_at(options, "rollForward"),
    )


def runtime_switches(assembly: Path) -> dict[str, Any]:
    """The configProperties of the program's runtimeconfig.json, if it has one."""
    with falling_back(ToolError):
        return object_at(object_at(read_json(runtime_config_path(assembly)), "runtimeOptions"), "configProperties")
    return {}


def _frameworks(entries: Any) -> list[SharedFramework]:
    listed = entries if isinstance(entries, list) else []
    return [SharedFramework(name, text_at(each, "version") or "") for each in listed if (name := text_at(each, "name"))]


def read_deps(path: Path) -> Deps:
    """Raises InvalidProjectFile if the file is missing or malformed."""
    document = read_json(path)
    targets = object_at(document, "targets")
    if not targets:
        raise malformed(path, None, "it lists no targets, so it is not a deps.json file")
    declared = text_at(object_at(document, "runtimeTarget"), "name") or ""
    target = declared if declared in targets else list(targets)[-1]
    return Deps(path, target, read_libraries(document, target))
