"""Where .NET is installed."""

import os
import shutil
import sys
from pathlib import Path

from clrscope.handlers.base.files import absolute, is_file, is_folder, list_folder
from clrscope.handlers.base.settings import variable
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.toolchain.conda import installed_prefix

EXECUTABLE = "dotnet.exe" if sys.platform == "win32" else "dotnet"
FETCHED_SDK = ("dotnet", "10.0.100")
"""The conda-forge package that `clrscope setup` installs on a machine with no SDK."""

_POSIX_ROOTS = (
    "/usr/local/share/dotnet",
    "/opt/homebrew/opt/dotnet/libexec",
    "/usr/share/dotnet",
    "/usr/lib/dotnet",
    "/usr/lib64/dotnet",
    "/snap/dotnet-sdk/current",
)


def dotnet_roots() -> list[Path]:
    """Installations, best first. `CLRSCOPE_DOTNET_ROOT` names the only one to use."""
    if chosen := variable("DOTNET_ROOT"):
        candidates = [Path(chosen).expanduser()]
    else:
        candidates = [Path(root) for root in (os.environ.get("DOTNET_ROOT"),) if root]
        if on_path := shutil.which("dotnet"):
            candidates.append(Path(on_path).resolve().parent)
        if program_files := os.environ.get("PROGRAMFILES"):
            candidates.append(Path(program_files, "dotnet"))
        candidates += [Path.home() / ".dotnet", *map(Path, _POSIX_ROOTS)]
        if prefix := installed_prefix(*FETCHED_SDK):
            candidates.append(prefix / ("dotnet" if sys.platform == "win32" else "lib/dotnet"))
    return [root for root in dict.fromkeys(candidates) if is_folder(root / "shared") or is_folder(root / "packs")]


def find_dotnet(*, with_sdk: bool = False) -> Path | None:
    """The `dotnet` executable of the best installation."""
    for root in dotnet_roots():
        if is_file(root / EXECUTABLE) and (not with_sdk or version_folders(root / "sdk")):
            return root / EXECUTABLE
    return None


def version_folders(parent: Path) -> list[Path]:
    """The folders in `parent` that are named by a version, newest first."""
    folders = [path for path in list_folder(parent) if path.name[:1].isdigit() and is_folder(path)]
    return sorted(folders, key=lambda folder: version_key(folder.name), reverse=True)


def default_packages_folder() -> Path:
    """Where NuGet keeps packages, without regard to any nuget.config."""
    return absolute(Path(os.environ.get("NUGET_PACKAGES") or Path.home() / ".nuget" / "packages").expanduser())
