"""Builds the C# host once for each runtime.

The SDK's compiler is run directly, against the runtime's own assemblies: that needs no restore, no reference pack
and no project, so nothing in the user's NuGet or MSBuild settings can get in the way.
"""

import hashlib
import re
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, dotnet_roots, version_folders
from clrscope.handlers.toolchain.locks import locked
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

OLDEST_MAJOR = 8
"""Of the SDK and of the runtime."""

_SOURCES = Path(__file__).parent / "host"
_COMPILER = Path("Roslyn/bincore/csc.dll")
_BUILD_SECONDS = 300
_REFERENCES = (
    "Collections",
    "Collections.Concurrent",
    "Console",
    "Linq",
    "Memory",
    "Private.CoreLib",
    "Private.Xml",
    "Private.Xml.Linq",
    "Reflection.DispatchProxy",
    "Runtime",
    "Text.Encodings.Web",
    "Text.Json",
)


def major_of(version_folder: Path) -> int:
    return int(re.findall("[0-9]+", version_folder.name)[0])


def find_sdk() -> Path | None:
    """The folder of the newest SDK, if it can build the host."""
    sdks = [sdk for root in dotnet_roots() if is_file(root / EXECUTABLE) for sdk in version_folders(root / "sdk")]
    usable = (sdk for sdk in sdks if major_of(sdk) >= OLDEST_MAJOR and is_file(sdk / _COMPILER))
    return max(usable, key=major_of, default=None)


def built_host(runtime: Path, programs: Programs, monitor: Monitor) -> Path:
    """Blocks. Safe to interrupt or to run twice at once."""
    sources = sorted(_SOURCES.glob("*.cs"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    host = cache_folder() / "invoke-host" / f"{runtime.name}-{digest}" / "ClrScope.InvokeHost.dll"
    if not is_file(host):
        try:
            with locked(host.parent, monitor):
                if not is_file(host):
                    _compile(sources, runtime, host, programs, monitor)
        except OSError as error:
            raise ToolError(ErrorCode.INVOKE_HOST_FAILED, f"The host could not be built: {error}") from error
    return host


def _compile(sources: list[Path], runtime: Path, host: Path, programs: Programs, monitor: Monitor) -> None:
    sdk = find_sdk()
    if sdk is None:
        message = f"invoke compiles a small host on first use, which needs the .NET SDK {OLDEST_MAJOR} or later."
        raise ToolError(ErrorCode.DOTNET_NOT_FOUND, message)
    monitor.report(0, None, "Building the host for invoke")
    partial = host.parent / "partial" / host.name
    partial.parent.mkdir(parents=True, exist_ok=True)
    dotnet = sdk.parents[1] / EXECUTABLE
    # No PDB, so that a debugger takes the host for framework code.
    switches = ["-nologo", "-noconfig", "-nostdlib", "-optimize", "-debug-", "-nullable", "-langversion:12"]
    # Relative names, because the compiler splits a reference at commas.
    references = [f"-r:System.{name}.dll" for name in _REFERENCES]
    command: list[str | Path] = [dotnet, "exec", sdk / _COMPILER, *switches, *references, f"-out:{partial}", *sources]
    finished = programs.run(command, seconds=_BUILD_SECONDS, monitor=monitor, cwd=runtime, env=dotnet_variables(dotnet))
    if finished.exit_code != 0:
        output = (finished.stdout + finished.stderr).strip()[:2_000] or "The compiler did not finish."
        raise ToolError(ErrorCode.INVOKE_HOST_FAILED, f"SDK {sdk.name} could not build the host. {output}")
    partial.replace(host)
