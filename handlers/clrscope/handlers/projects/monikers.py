"""Target framework names, and NuGet's rules for which one suits a project best."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from clrscope.handlers.base.versions import version_key

Version = tuple[int, ...]

CORE, STANDARD, CLASSIC, PORTABLE, ANY = "netcoreapp", "netstandard", "net", "portable", "any"

_MODERN_FRAMEWORK = re.compile(r"net(?:coreapp)?([0-9]+\.[0-9]+)(-.*)?")
_SHORT_NAME = re.compile(r"([a-z][a-z.]*?)([0-9][0-9.]{0,30})?(?:-(.+))?")
_LONG_NAME = re.compile(r"([a-z.]+),version=v?([0-9][0-9.]{0,30})(?:,profile=(.*))?")
_PLATFORM = re.compile(r"([a-z]+)([0-9][0-9.]{0,30})?")
_FAMILY_SPELLINGS = {"netframework": CLASSIC, "silverlight": "sl", "windows": "win", "windowsphone": "wp"}
_SAME_FRAMEWORKS = {
    ("netcore", (4, 5)): ("win", (8,)),
    ("netcore", (4, 5, 1)): ("win", (8, 1)),
    ("win", ()): ("win", (8,)),
}
_MONO_FAMILIES = ("monoandroid", "monotouch", "monomac", "xamarinios", "xamarinmac", "xamarintvos", "xamarinwatchos")
_STANDARD_SUPPORT: dict[str, list[tuple[Version, Version]]] = {
    # From this version of the family on, this .NET Standard is implemented.
    CORE: [((3,), (2, 1)), ((2,), (2,)), ((1,), (1, 6))],
    CLASSIC: [((4, 6, 1), (2,)), ((4, 6), (1, 3)), ((4, 5, 1), (1, 2)), ((4, 5), (1, 1))],
    "uap": [((10, 0, 15064), (2,)), ((), (1, 4))],
    "win": [((8, 1), (1, 2)), ((8,), (1, 1))],
    "wpa": [((8, 1), (1, 2))],
    "wp": [((8,), (1,))],
    "tizen": [((6,), (2, 1)), ((4,), (2,)), ((3,), (1, 6))],
    **{family: [((), (2, 1))] for family in _MONO_FAMILIES},
}
_PLATFORM_PREDECESSORS = {"android": "monoandroid", "tizen": "tizen"}
_SDK_FALLBACKS = ("net461", "net462", "net47", "net471", "net472", "net48", "net481")


class Moniker(NamedTuple):
    family: str
    version: Version = ()
    """Without trailing zeros, so that tuples compare as versions do."""
    platform: str = ""
    platform_version: Version = ()
    profile: str = ""

    @property
    def short_name(self) -> str:
        numbers = [str(number) for number in (*self.version, 0, 0)[: max(len(self.version), 2)]]
        family = CLASSIC if self.family == CORE and self.version >= (5,) else self.family
        digits = ("" if self.family == CLASSIC else ".").join(numbers) if self.version else ""
        platform_numbers = (*self.platform_version, 0)[: max(len(self.platform_version), 2)]
        platform = self.platform + (".".join(map(str, platform_numbers)) if self.platform_version else "")
        return "-".join(filter(None, (family + digits, platform, self.profile)))


def _version(text: str | None) -> Version:
    """`472` and `4.7.2` are the same."""
    numbers = [int(part) for part in (text.split(".") if text and "." in text else text or "") if part]
    while numbers and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)


def parse_moniker(text: str) -> Moniker | None:
    """Takes `net8.0-windows`, `.NETStandard2.0` and `.NETFramework,Version=v4.8`."""
    text = text.lower().replace(" ", "").replace("%2b", "+").removeprefix(".")
    match = _LONG_NAME.fullmatch(text) or _SHORT_NAME.fullmatch(text) if len(text) < 300 else None
    if not match:
        return None
    name, version, suffix = match[1].replace(".", ""), _version(match[2]), match[3] or ""
    family = _FAMILY_SPELLINGS.get(name, name)
    family, version = _SAME_FRAMEWORKS.get((family, version), (family, version))
    if family in (CLASSIC, CORE) and version >= (5,):
        if not suffix:
            return Moniker(CORE, version)
        platform = _PLATFORM.fullmatch(suffix)
        return Moniker(CORE, version, platform[1], _version(f"{platform[2] or ''}.")) if platform else None
    return Moniker(family, version, profile=suffix)


def _portable_parts(portable: Moniker) -> list[Moniker]:
    return [part for part in map(parse_moniker, portable.profile.split("+")) if part and part.family != PORTABLE]


def is_compatible(project: Moniker, asset: Moniker) -> bool:
    """Whether a project for one framework can use assets that were built for the other."""
    if asset.family == ANY or project == asset:
        return True
    if project.family == PORTABLE:
        parts = _portable_parts(project)
        return bool(parts) and all(is_compatible(part, asset) for part in parts)
    if asset.family == PORTABLE:
        return any(_runs_portable_part(project, part) for part in _portable_parts(asset))
    if asset.family == project.family:
        return asset.version <= project.version and _same_profile(project, asset) and _fits_platform(project, asset)
    if asset.family == STANDARD:
        support = _STANDARD_SUPPORT.get(project.family, ())
        return any(project.version >= since and asset.version <= standard for since, standard in support)
    return project.version >= (6,) and _PLATFORM_PREDECESSORS.get(project.platform) == asset.family


def _runs_portable_part(project: Moniker, part: Moniker) -> bool:
    """Xamarin joined the portable profiles without being named in them, and UWP succeeded two of their members."""
    if project.family in _MONO_FAMILIES or (project.platform == "android" and project.version >= (6,)):
        return part.family == CLASSIC
    if project.family == "uap":
        return part.family in ("win", "wpa")
    return part.family == project.family and is_compatible(project, part)


def _same_profile(project: Moniker, asset: Moniker) -> bool:
    return project.profile == asset.profile or {project.profile, asset.profile} <= {"", "client", "full"}


def _fits_platform(project: Moniker, asset: Moniker) -> bool:
    # A project that names no platform version is given one by its SDK, which cannot be known here.
    is_new_enough = not project.platform_version or asset.platform_version <= project.platform_version
    return not asset.platform or (asset.platform == project.platform and is_new_enough)


def _parsed(names: Iterable[str]) -> dict[str, Moniker]:
    return {name: moniker for name in names if (moniker := parse_moniker(name))}


def nearest_framework(project: str, offered: Iterable[str]) -> str | None:
    """The one of `offered` that NuGet picks for the project."""
    wanted = parse_moniker(project)
    if wanted is None:
        return None
    usable = {name: asset for name, asset in _parsed(offered).items() if is_compatible(wanted, asset)}
    # A portable library that could itself use a .NET Standard one is the more specific of the two.
    portables = [asset for asset in usable.values() if asset.family == PORTABLE]
    left = (
        name
        for name, asset in usable.items()
        if asset.family != STANDARD or not any(is_compatible(portable, asset) for portable in portables)
    )
    return max(left, key=lambda name: _closeness(wanted, usable[name]), default=None)


def _closeness(project: Moniker, asset: Moniker) -> tuple[object, ...]:
    if asset.family == PORTABLE:
        parts = _portable_parts(asset)
        own = max((part.version for part in parts if _runs_portable_part(project, part)), default=())
        return asset == project, 1, own, -len(parts)
    if asset.family == project.family:
        # For net6.0-android, MonoAndroid assets come between those for .NET 6 and those for .NET 5.
        tier = 5 if asset.version >= (6,) else 3
    else:
        tier = {ANY: 0, STANDARD: 2}.get(asset.family, 4)
    # With no platform version to go by, the lowest is the one that every project can use.
    platform = asset.platform_version if project.platform_version else tuple(-n for n in asset.platform_version)
    return asset == project, tier, asset.version, bool(asset.platform), platform, asset.profile == project.profile


def sdk_fallbacks(project: str) -> tuple[str, ...]:
    """What the SDK tries, with warning NU1701, for a package that has nothing compatible."""
    moniker = parse_moniker(project)
    return _SDK_FALLBACKS if moniker and moniker.family in (CORE, STANDARD) and moniker.version >= (2,) else ()


def modern_first(names: Iterable[str]) -> list[str]:
    """.NET, then .NET Standard, then .NET Framework, then the rest; within each, neutral and newest first."""

    def rank(name: str) -> tuple[object, ...]:
        moniker = parse_moniker(name) or Moniker("")
        tier = {CORE: 4, STANDARD: 3, CLASSIC: 2, PORTABLE: 1}.get(moniker.family, 0)
        if moniker.family == CORE and moniker.platform not in ("", "windows"):
            tier = 1
        return tier, not moniker.platform, moniker.version, not moniker.profile

    return sorted(sorted(set(names)), key=rank, reverse=True)


def newest_framework(frameworks: str) -> str | None:
    matches = filter(None, (_MODERN_FRAMEWORK.fullmatch(each.strip()) for each in frameworks.split(";")))
    best = max(matches, key=lambda match: (not match[2], version_key(match[1])), default=None)
    return best[0] if best else None
