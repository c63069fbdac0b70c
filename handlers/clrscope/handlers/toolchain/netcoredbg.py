"""Finds the debug adapter, and fetches Samsung's pinned release when there is none."""

import platform
import re
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Stamp, absolute, is_file, is_folder, stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import cache_folder, is_offline, variable
from clrscope.handlers.toolchain.processes import Programs

TESTED_VERSION = "3.1.3"
VERSION = f"{TESTED_VERSION}-1062"
EXECUTABLE = "netcoredbg.exe" if sys.platform == "win32" else "netcoredbg"
INSTALL_BY_HAND = (
    "Install netcoredbg from https://github.com/Samsung/netcoredbg, "
    "then put it on the PATH or name its executable in CLRSCOPE_NETCOREDBG."
)
_RELEASES = "https://github.com/Samsung/netcoredbg/releases/download"
_VERSION_SECONDS = 5
_BANNER = re.compile(r"NET Core debugger ([0-9.]+)")


class Archive(NamedTuple):
    name: str
    sha256: str
    release: str = VERSION


ARCHIVES = {
    ("linux", "x64"): Archive(
        "netcoredbg-linux-amd64.tar.gz", "3814341c028c81ff7eea03ac316ad92e9ad7d705d2a00e3e3df269cdc241c763"
    ),
    ("linux", "arm64"): Archive(
        "netcoredbg-linux-arm64.tar.gz", "fc9efb691a53932a7fac4b9f67af68ad0c2a4cbe59cb2c1a3c44c64959df2ba4"
    ),
    ("darwin", "x64"): Archive(
        "netcoredbg-osx-amd64.tar.gz", "49459b066836b6a452f418501d7ecab57bcd7e60d8464faac21ff70b496b8634"
    ),
    # The first release that has this build, and it has none for Intel Macs. Nothing has been tested on it.
    ("darwin", "arm64"): Archive(
        "netcoredbg-osx-arm64.zip", "f4fa33b3ff874910cc184b4bb3b9c56d0abdf5c6521cee0b144d7c6e4a6e59ea", "3.2.0-1092"
    ),
    ("win32", "x64"): Archive(
        "netcoredbg-win64.zip", "c67ae052e0bcb9ce37000f261e2d397a0d5b6615cafe30c868239a78598dfb37"
    ),
}


def this_platform() -> tuple[str, str]:
    machine = platform.machine().lower()
    return sys.platform, {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}.get(machine, machine)


def find_netcoredbg() -> Path | None:
    """`CLRSCOPE_NETCOREDBG` (the executable or its folder) and nothing else; or the PATH; or the fetched copy."""
    if chosen := variable("NETCOREDBG"):
        path = absolute(Path(chosen).expanduser())
        path = path / EXECUTABLE if is_folder(path) else path
    elif on_path := shutil.which("netcoredbg"):
        path = absolute(on_path)
    else:
        path = _fetched_executable()
    return path if is_file(path) else None


def version_of(executable: Path) -> str | None:
    """None if it does not call itself netcoredbg. Blocks, the first time."""
    return _version_of(executable, stamp_of(executable))


@cache
def _version_of(executable: Path, _: Stamp | None) -> str | None:
    with falling_back(OSError):
        printed = Programs(Services()).run([executable, "--version"], seconds=_VERSION_SECONDS, monitor=Monitor())
        return match[1] if (match := _BANNER.match(printed.stdout)) else None
    return None


def download_obstacle() -> ToolError | None:
    """Why a missing adapter would not be fetched, and what to do instead."""
    suggestion = INSTALL_BY_HAND
    if chosen := variable("NETCOREDBG"):
        problem = f"CLRSCOPE_NETCOREDBG is {chosen}, and netcoredbg is not there."
        suggestion = "Correct CLRSCOPE_NETCOREDBG, or unset it to let clrscope find or fetch netcoredbg."
    elif this_platform() not in ARCHIVES:
        problem = f"netcoredbg was not found, and the pinned releases have no build for {' '.join(this_platform())}."
    elif is_offline() or _mirror().lower() == "off":
        setting = "CLRSCOPE_OFFLINE" if is_offline() else "CLRSCOPE_NETCOREDBG_MIRROR"
        problem = f"netcoredbg was not found, and {setting} forbids downloading it."
        suggestion += f" Or run `clrscope setup` once without {setting}."
    else:
        return None
    return ToolError(ErrorCode.DEBUGGER_NOT_FOUND, problem, suggestion=suggestion)


def require_netcoredbg(monitor: Monitor) -> Path:
    """Blocks while it downloads. Safe to interrupt, repeat or run twice at once.

    Raises DebuggerNotFound if it may not download, and DownloadFailed if it tried.
    """
    if found := find_netcoredbg():
        return found
    if obstacle := download_obstacle():
        raise obstacle
    try:
        return _fetch(ARCHIVES[this_platform()], monitor)
    except (ToolError, OSError) as error:
        suggestion = f"Try again, or run `clrscope setup`. If it keeps failing: {INSTALL_BY_HAND}"
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, f"netcoredbg is missing. {error}", suggestion=suggestion) from error


def _fetch(archive: Archive, monitor: Monitor) -> Path:
    # Only a download pays for these imports.
    from clrscope.handlers.toolchain.archives import download, unpack
    from clrscope.handlers.toolchain.locks import locked

    executable = _fetched_executable()
    with locked(_install_folder(), monitor):
        if not is_file(executable):
            unpack(download(f"{_mirror()}/{archive.name}", archive.sha256, monitor), _install_folder(), monitor)
            executable.chmod(0o755)
    return executable


def _release() -> str:
    return ARCHIVES[this_platform()].release if this_platform() in ARCHIVES else VERSION


def _mirror() -> str:
    """An address that serves the release's archives under their own names."""
    return (variable("NETCOREDBG_MIRROR") or f"{_RELEASES}/{_release()}").strip().rstrip("/")


def _install_folder() -> Path:
    return cache_folder() / "netcoredbg" / "-".join((_release(), *this_platform()))


def _fetched_executable() -> Path:
    return _install_folder() / "netcoredbg" / EXECUTABLE
