"""Which framework an assembly targets, and the folders that hold that framework's assemblies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.base.files import Watch, is_file, is_folder
from clrscope.handlers.metadata.attributes import attributes_of
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.projects.nuget_cache import packages_folder
from clrscope.handlers.toolchain.dotnet import classic_runtime, dotnet_roots, program_folders, version_folders
from clrscope.handlers.types import known

CORE_APP, STANDARD, FRAMEWORK = ".NETCoreApp", ".NETStandard", ".NETFramework"
BASE_FRAMEWORK = "Microsoft.NETCore.App"

# A class library has no runtimeconfig.json, so its references have to say what it needs.
_FRAMEWORK_BY_PREFIX = {
    "Microsoft.AspNetCore.App": (
        "Microsoft.AspNetCore",
        "Microsoft.Extensions.",
        "Microsoft.Net.Http.Headers",
    ),
    "Microsoft.WindowsDesktop.App": ("System.Windows.Forms", "Presentation", "System.Xaml"),
}


class TargetFramework(NamedTuple):
    family: str
    version: tuple[int, ...]

    @property
    def moniker(self) -> str:
        dotted = ".".join(map(str, self.version))
        if self.family == CORE_APP:
            return f"net{dotted}" if self.version >= (5,) else f"netcoreapp{dotted}"
        return f"netstandard{dotted}" if self.family == STANDARD else f"net{dotted.replace('.', '')}"


class Pack(NamedTuple):
    name: str
    version: str
    folder: Path


@dataclass
class FrameworkResolution:
    kind: Literal["referencePack", "appLocal", "hostRuntime", "none"]
    packs: list[Pack] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    """Where to look for a reference: the packs, then a runtime for what they lack."""
    api_folders: list[Path] = field(default_factory=list)
    """For projects: those of `folders` in which a name is looked up."""

    def is_exactly(self, target: TargetFramework) -> bool:
        """False if a runtime of another version stands in."""
        if self.kind == "referencePack":
            return True
        is_same = bool(self.api_folders) and self.api_folders[0].name.startswith("{}.{}.".format(*target.version))
        return target.family == CORE_APP and is_same


def declared_framework(module: Module) -> str | None:
    """The text of the TargetFramework attribute, such as `.NETCoreApp,Version=v10.0`."""
    for attribute in attributes_of(module, token_of(TableId.Assembly, 1)):
        if attribute.type.name.full == known.TARGET_FRAMEWORK and isinstance(text := attribute.first(), str):
            return text
    return None


def target_framework(module: Module) -> TargetFramework | None:
    """As declared, else as the core library's version implies."""
    match = re.match(r"([^,]+),\s*Version=v([0-9]{1,4}(?:\.[0-9]{1,4})*)", declared_framework(module) or "")
    if match and match[1] in (CORE_APP, STANDARD, FRAMEWORK):
        return TargetFramework(match[1], tuple(map(int, match[2].split("."))))
    versions = {each.name: each.version[:2] for each in (module.identity, *module.references)}
    for name in ("System.Runtime", "System.Private.CoreLib"):
        if versions.get(name, ()) >= (5,):
            return TargetFramework(CORE_APP, versions[name])
    if "netstandard" in versions:
        return TargetFramework(STANDARD, versions["netstandard"])
    return TargetFramework(FRAMEWORK, versions["mscorlib"]) if "mscorlib" in versions else None


def installations(near: Path) -> list[Path]:
    """The installation that holds a file, if one does, then the machine's."""
    own = [folder.parent for folder in near.parents if folder.name in ("shared", "packs", "sdk")]
    return list(dict.fromkeys([*(root for root in own if is_folder(root / "shared")), *dotnet_roots()]))


def resolve_framework(
    module: Module, target: TargetFramework | None, declared: list[str], watch: Watch
) -> FrameworkResolution:
    folder = module.path.parent
    core = "mscorlib.dll" if target and target.family == FRAMEWORK else "System.Private.CoreLib.dll"
    if is_file(folder / core):
        return FrameworkResolution("appLocal")
    roots = installations(module.path)
    names = framework_names(module, target, declared)
    packs = {name: find_pack(name, target, roots, watch) for name in names}
    found = [pack for pack in packs.values() if pack]
    shared = dict.fromkeys((BASE_FRAMEWORK, *names))
    runtimes = [runtime for name in shared if (runtime := find_runtime(name, target, roots, watch))]
    return FrameworkResolution(
        "referencePack" if packs[names[0]] else "hostRuntime" if runtimes else "none",
        found,
        [name for name, pack in packs.items() if not pack],
        [*(each for pack in found for each in (pack.folder, pack.folder / "Facades")), *runtime_folders(runtimes)],
    )


def runtime_folders(runtimes: Iterable[Path | None]) -> list[Path]:
    """.NET Framework keeps WPF's assemblies one folder down."""
    return [each for runtime in runtimes if runtime for each in (runtime, runtime / "WPF") if is_folder(each)]


def pack_names(target: TargetFramework | None, declared: Sequence[str]) -> list[str]:
    if target and target.family != CORE_APP:
        return ["NETStandard.Library" if target.family == STANDARD else FRAMEWORK]
    # Microsoft.WindowsDesktop.App.WPF is a profile of the framework that its first three parts name.
    return list(dict.fromkeys([BASE_FRAMEWORK, *(".".join(name.split(".")[:3]) for name in declared)]))


def framework_names(module: Module, target: TargetFramework | None, declared: list[str]) -> list[str]:
    names = list(declared)
    for name, prefixes in _FRAMEWORK_BY_PREFIX.items():
        wanted = (each.name for each in module.references if each.name.startswith(prefixes))
        if any(not is_file(module.path.parent / f"{each}.dll") for each in wanted):
            names.append(name)
    return pack_names(target, names)


def find_pack(
    name: str, target: TargetFramework | None, roots: list[Path], watch: Watch, caches: Sequence[Path] = ()
) -> Pack | None:
    """The reference assemblies of exactly this target framework. A restore may have put them in `caches`."""
    if target is None:
        return None
    dotted = ".".join(map(str, target.version))
    if target.family == FRAMEWORK:
        for programs in program_folders():
            folder = programs / "Reference Assemblies/Microsoft/Framework" / FRAMEWORK / f"v{dotted}"
            if is_file(watch.add(folder / "mscorlib.dll")):
                return Pack(FRAMEWORK, dotted, folder)
        package, inside = (
            f"Microsoft.NETFramework.ReferenceAssemblies.{target.moniker}",
            f"build/{FRAMEWORK}/v{dotted}",
        )
    elif target == (STANDARD, (2, 0)):
        package, inside = name, "build/netstandard2.0/ref"
    else:
        package, inside = f"{name}.Ref", f"ref/{target.moniker}"
    cached = (cache / package.lower() for cache in (*caches, packages_folder()))
    for parent in (*(root / "packs" / package for root in roots), *cached):
        for version in version_folders(watch.add(parent)):
            if is_folder(version / inside):
                return Pack(package, version.name, version / inside)
    return None


def find_runtime(name: str, target: TargetFramework | None, roots: list[Path], watch: Watch) -> Path | None:
    """The target's own major version if it is installed, else the newest. Only Windows has .NET Framework's."""
    is_classic = target and target.family == FRAMEWORK and name == BASE_FRAMEWORK
    if target and is_classic and (classic := classic_runtime(target.version[0])):
        return classic
    installed = [each for root in roots for each in version_folders(watch.add(root / "shared" / name))]
    major = f"{target.version[0]}." if target and target.family == CORE_APP else ""
    return next((each for each in installed if each.name.startswith(major)), installed[0] if installed else None)


def documentation_pack(module: Module, watch: Watch) -> Pack | None:
    """For an assembly of a shared framework, the reference pack whose XML files describe it."""
    framework = module.path.parent.parent
    is_shared = framework.parent.name == "shared"
    if not (is_shared or module.identity.name.startswith("System.")):
        return None
    name = framework.name if is_shared else BASE_FRAMEWORK
    return find_pack(name, target_framework(module), installations(module.path), watch)
