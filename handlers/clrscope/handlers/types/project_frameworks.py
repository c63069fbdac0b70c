"""The framework that answers for some projects, whether or not they are built."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from clrscope.handlers.base.files import Watch
from clrscope.handlers.projects.monikers import CLASSIC, CORE, modern_first, parse_moniker
from clrscope.handlers.projects.monikers import STANDARD as STANDARD_MONIKER
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.toolchain.dotnet import dotnet_roots, version_folders
from clrscope.handlers.types.frameworks import (
    BASE_FRAMEWORK,
    CORE_APP,
    FRAMEWORK,
    STANDARD,
    FrameworkResolution,
    TargetFramework,
    find_pack,
    find_runtime,
    pack_names,
    runtime_folders,
)

_FAMILIES = {CORE: CORE_APP, STANDARD_MONIKER: STANDARD, CLASSIC: FRAMEWORK}
_OPTIONAL_FRAMEWORKS = ("Microsoft.AspNetCore.App", "Microsoft.WindowsDesktop.App")


def parse_framework(text: str) -> TargetFramework | None:
    """Such as `net8.0`, `net8.0-windows`, `netstandard2.0` or `net472`."""
    moniker = parse_moniker(text)
    if moniker is None or moniker.family not in _FAMILIES or not moniker.version:
        return None
    return TargetFramework(_FAMILIES[moniker.family], (*moniker.version, 0)[: max(len(moniker.version), 2)])


def common_framework(projects: Iterable[Project], watch: Watch) -> TargetFramework | None:
    """The most modern that any of them targets. With none, the newest that is installed."""
    named = map(parse_framework, modern_first({each.framework for each in projects if each.framework}))
    if found := next(filter(None, named), None):
        return found
    folders = (
        root / each for root in dotnet_roots() for each in (f"shared/{BASE_FRAMEWORK}", f"packs/{BASE_FRAMEWORK}.Ref")
    )
    versions = (each.name.split(".")[:2] for folder in folders for each in version_folders(watch.add(folder)))
    return max(filter(None, (parse_framework(f"netcoreapp{'.'.join(each)}") for each in versions)), default=None)


def framework_for(
    target: TargetFramework | None,
    shared: Sequence[str] | None,
    watch: Watch,
    caches: Sequence[Path],
    *,
    with_code: bool,
) -> FrameworkResolution:
    """With `shared` as None, every shared framework that is installed."""
    roots = dotnet_roots()
    names = pack_names(target, _OPTIONAL_FRAMEWORKS if shared is None else shared)
    packs = {name: find_pack(name, target, roots, watch, caches) for name in names}
    runtimes = {name: find_runtime(name, target, roots, watch) for name in dict.fromkeys((BASE_FRAMEWORK, *names))}
    found = [pack for pack in packs.values() if pack]
    references = [each for pack in found for each in (pack.folder, pack.folder / "Facades")]
    has_pack = bool(packs[names[0]]) and not (with_code and runtimes[BASE_FRAMEWORK])
    if has_pack:
        stand_ins = (runtimes.get(name) for name, pack in packs.items() if not pack and shared is not None)
        api = [*references, *filter(None, stand_ins)]
    else:
        api = runtime_folders(runtimes.values())
    return FrameworkResolution(
        "referencePack" if has_pack else "hostRuntime" if api else "none",
        found,
        [name for name, pack in packs.items() if not pack and (shared is not None or name == names[0])],
        list(dict.fromkeys([*api, *references, *runtime_folders(runtimes.values())])),
        api,
    )
