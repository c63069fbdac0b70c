"""The `targets` and `libraries` sections, which project.assets.json and deps.json have in common."""

from pathlib import Path
from typing import Any, NamedTuple

from clrscope.handlers.base.files import stamp_of
from clrscope.handlers.projects.documents import object_at, text_at
from clrscope.handlers.projects.packages import PLACEHOLDER
from clrscope.handlers.projects.paths import inside


class ResolvedLibrary(NamedTuple):
    name: str
    version: str
    type: str
    """package, project, reference or runtimepack."""
    path: str | None
    """A package's folder relative to the cache, or a project's file relative to the restored project."""
    dependencies: dict[str, str]
    compile: list[str]
    """Relative to the package's folder, without placeholders."""
    runtime: list[str]
    runtime_by_platform: dict[str, list[str]]
    """By runtime identifier, the assemblies that take the place of `runtime` there."""

    def files(self, relative: list[str], roots: list[Path]) -> list[Path]:
        """A package's files in the first cache that has them, or where they would be in the first cache."""
        if self.type != "package" or not self.path:
            return []
        places = ([path for root in roots if (path := inside(root, self.path, name))] for name in relative)
        return [next(filter(stamp_of, paths), paths[0]) if paths[1:] else paths[0] for paths in places if paths]


def read_libraries(document: dict[str, Any], target: str) -> list[ResolvedLibrary]:
    libraries = []
    for key, entry in object_at(document, "targets", target).items():
        name, _, version = key.partition("/")
        described = object_at(document, "libraries", key)
        libraries.append(
            ResolvedLibrary(
                name,
                version,
                text_at(described, "type") or text_at(entry, "type") or "package",
                text_at(described, "path"),
                {each: str(needed) for each, needed in object_at(entry, "dependencies").items()},
                _assemblies(entry, "compile"),
                _assemblies(entry, "runtime"),
                _platform_assemblies(entry),
            )
        )
    return libraries


def _assemblies(entry: Any, kind: str) -> list[str]:
    return [name for name in object_at(entry, kind) if not name.endswith(PLACEHOLDER)]


def _platform_assemblies(entry: Any) -> dict[str, list[str]]:
    by_platform: dict[str, list[str]] = {}
    for name, asset in object_at(entry, "runtimeTargets").items():
        if text_at(asset, "assetType") == "runtime" and (rid := text_at(asset, "rid")):
            by_platform.setdefault(rid, []).extend([] if name.endswith(PLACEHOLDER) else [name])
    return by_platform
