"""Where .NET is installed."""

import os
import platform
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from clrscope.handlers.base.files import Stamp, absolute, is_file, is_folder, list_folder, stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import variable
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.toolchain.conda import installed_prefix
from clrscope.handlers.toolchain.processes import Programs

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
_REGISTRATIONS = Path("/etc/dotnet")
"""Where installers on Linux and macOS write the folder that they chose."""
_ARCHITECTURES = {"amd64": "x64", "x86_64": "x64", "aarch64": "arm64", "i686": "x86", "win32": "x86"}
_WRAPPER_SECONDS = 20
_RUNTIME_TARGET = re.compile(rb'"\.NETCoreApp,Version=v[0-9.]+/[\w.-]+-(x64|x86|arm64|arm)"')
_LISTED_RUNTIME = re.compile(r"^Microsoft\.NETCore\.App \S+ \[(.+)\]\s*$", re.MULTILINE)


def python_architecture() -> str:
    """In .NET's words. On Windows, `platform.machine` gives the system's even when Python is emulated."""
    name = sysconfig.get_platform().removeprefix("win-") if sys.platform == "win32" else platform.machine()
    return _ARCHITECTURES.get(name.lower(), name.lower())


def runtime_architecture(runtime: Path) -> str | None:
    """Of a version folder of the base framework. None if it does not say."""
    with falling_back(OSError):
        match = _RUNTIME_TARGET.search((runtime / "Microsoft.NETCore.App.deps.json").read_bytes())
        return match[1].decode() if match else None
    return None


def dotnet_roots() -> list[Path]:
    """Installations, best first. `CLRSCOPE_DOTNET_ROOT` names the only one to use."""
    chosen = variable("DOTNET_ROOT")
    return list(filter(_is_installation, dict.fromkeys([Path(chosen).expanduser()] if chosen else _candidates())))


def _is_installation(root: Path) -> bool:
    return is_folder(root / "shared") or is_folder(root / "packs")


def _candidates() -> Iterator[Path]:
    own = python_architecture()
    others = [each for each in ("x64", "arm64") if each != own]
    yield from _named_in(f"DOTNET_ROOT_{own.upper()}", "DOTNET_ROOT")
    if on_path := shutil.which("dotnet"):
        folder = Path(on_path).resolve().parent
        yield from [folder] if _is_installation(folder) else _behind_wrapper(on_path, stamp_of(Path(on_path)))
    yield from _registered(f"install_location_{own}", "install_location")
    yield from (folder / "dotnet" for folder in program_folders())
    yield from (Path.home() / ".dotnet", *map(Path, _POSIX_ROOTS))
    for other in others:
        yield from (*_named_in(f"DOTNET_ROOT_{other.upper()}"), *_registered(f"install_location_{other}"))
    if prefix := installed_prefix(*FETCHED_SDK):
        yield prefix / ("dotnet" if sys.platform == "win32" else "lib/dotnet")


def _named_in(*variables: str) -> list[Path]:
    return [Path(value) for name in variables if (value := os.environ.get(name))]


def _registered(*names: str) -> Iterator[Path]:
    for path in filter(is_file, (_REGISTRATIONS / name for name in names)):
        with falling_back(OSError):
            yield from (Path(os.fsdecode(line.strip())) for line in path.read_bytes().splitlines()[:1] if line.strip())


@cache
def _behind_wrapper(wrapper: str, _: Stamp | None) -> list[Path]:
    """Version managers put a script or a shim on the PATH. Only running it tells which installation it stands for."""
    with falling_back(OSError):
        listed = Programs(Services()).run([wrapper, "--list-runtimes"], seconds=_WRAPPER_SECONDS, monitor=Monitor())
        return [Path(folder).parent.parent for folder in _LISTED_RUNTIME.findall(listed.stdout)]
    return []


def windows_folder() -> Path | None:
    return next(iter(_named_in("SYSTEMROOT", "WINDIR")), None)


def program_folders() -> list[Path]:
    """`Program Files`, then `Program Files (x86)`. MCP clients pass on only some of the variables that name them."""
    windows = windows_folder()
    usual = _named_in("PROGRAMFILES") or ([windows.parent / "Program Files"] if windows else [])
    return [*usual, *(_named_in("PROGRAMFILES(X86)") or [Path(f"{folder} (x86)") for folder in usual])]


def classic_runtime(major: int) -> Path | None:
    """The .NET Framework that Windows has installed for programs of this major version."""
    windows, version = windows_folder(), "v4.0.30319" if major >= 4 else "v2.0.50727"
    folders = (windows / "Microsoft.NET" / name / version for name in ("Framework64", "Framework") if windows)
    return next((folder for folder in folders if is_file(folder / "mscorlib.dll")), None)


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
    return absolute(Path(os.environ.get("NUGET_PACKAGES") or cli_home() / ".nuget" / "packages").expanduser())


def cli_home() -> Path:
    """The folder that holds `.nuget` and `.dotnet`."""
    return Path(os.environ.get("DOTNET_CLI_HOME") or Path.home())
