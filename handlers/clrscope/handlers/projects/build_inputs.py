"""What the files around a built assembly say about its references."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, read_file

_ASSETS = "project.assets.json"


@dataclass
class BuildInputs:
    assemblies: list[Path] = field(default_factory=list)
    """Package assemblies that the project compiled against."""
    frameworks: list[str] = field(default_factory=list)
    """Shared frameworks, such as Microsoft.AspNetCore.App."""


def find_assets_file(assembly: Path, watch: Watch) -> Path | None:
    """The restore output of the project whose bin/ or obj/ folder holds the assembly."""
    for child, folder in zip((assembly, *assembly.parents), assembly.parents, strict=False):
        if folder.name.lower() in ("bin", "obj"):
            # The second place is that of the artifacts layout: artifacts/obj/<project>/.
            for place in (folder.parent / "obj", folder.parent / "obj" / child.name):
                if is_file(watch.add(place / _ASSETS)):
                    return place / _ASSETS
    return None


def read_build_inputs(assembly: Path, framework: str | None, watch: Watch) -> BuildInputs:
    """A file that cannot be read adds nothing; what it would have supplied then shows as unresolved."""
    inputs = BuildInputs()
    options = _object(_read(watch.add(assembly.with_suffix(".runtimeconfig.json"))), "runtimeOptions")
    listed = options.get("frameworks")
    for each in [options.get("framework"), *(listed if isinstance(listed, list) else ())]:
        if isinstance(each, dict) and isinstance(each.get("name"), str):
            inputs.frameworks.append(each["name"])
    if assets_path := find_assets_file(assembly, watch):
        assets = _read(assets_path)
        declared = _for_framework(_object(_object(assets, "project"), "frameworks"), framework)
        inputs.frameworks += _object(declared, "frameworkReferences")
        inputs.assemblies += _package_assemblies(assets, framework)
    return inputs


def _read(path: Path) -> Any:
    try:
        return json.loads(read_file(path)[0])
    except (OSError, ValueError, RecursionError, ToolError):
        return None


def _object(parent: Any, key: str) -> dict[str, Any]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}


def _for_framework(by_target: dict[str, Any], framework: str | None) -> dict[str, Any]:
    names = sorted(by_target, key=lambda name: (not name.startswith(framework or ""), "/" in name))
    return _object(by_target, names[0]) if names else {}


def _package_assemblies(assets: Any, framework: str | None) -> Iterator[Path]:
    for name, library in _for_framework(_object(assets, "targets"), framework).items():
        folder = _object(_object(assets, "libraries"), name).get("path")
        if isinstance(folder, str):
            for relative in (*_object(library, "compile"), *_object(library, "runtime")):
                if not relative.endswith("_._"):
                    yield from (Path(root, folder, relative) for root in _object(assets, "packageFolders"))
