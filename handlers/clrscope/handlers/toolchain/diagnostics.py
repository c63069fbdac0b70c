"""Finds or fetches Microsoft's libraries for dumps and traces: ClrMD, TraceEvent and the diagnostics client."""

from pathlib import Path

from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.toolchain.conda import install_from_conda_forge, installed_prefix

PACKAGE, VERSION = "dotnet-diagnostics", "11.0.100"

_FOLDER = "libexec/dotnet-diagnostics"
_CLIENT = "Microsoft.Diagnostics.NETCore.Client.dll"
_CLIENT_RUNTIME = 10
_READERS = (
    "Microsoft.Diagnostics.Runtime.dll",
    "Microsoft.Diagnostics.Tracing.TraceEvent.dll",
    "Microsoft.Diagnostics.FastSerialization.dll",
    "Azure.Core.dll",  # Only named in ClrMD's signatures.
)


def find_diagnostics() -> Path | None:
    """The folder of the libraries, and of dotnet-dump and dotnet-trace. Never fetches."""
    prefix = installed_prefix(PACKAGE, VERSION)
    return prefix / _FOLDER if prefix and is_file(prefix / _FOLDER / _READERS[0]) else None


def fetch_diagnostics(monitor: Monitor) -> Path:
    """Blocks."""
    if folder := find_diagnostics():
        return folder
    monitor.report(0, None, f"Fetching {PACKAGE} {VERSION} from conda-forge (12 MB)")
    return install_from_conda_forge(PACKAGE, VERSION, alone=True) / _FOLDER


def diagnostics_libraries(folder: Path, sdk: Path, runtime_major: int) -> list[Path]:
    """The package's client needs a newer runtime than the rest. An older SDK has its own copy."""
    client = folder / _CLIENT if runtime_major >= _CLIENT_RUNTIME else sdk / "Extensions" / _CLIENT
    return [*(folder / name for name in _READERS), client]
