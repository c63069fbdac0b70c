"""Compiles the small C# programs that ship as source, once.

The SDK's compiler is run directly. That needs no restore, no reference pack and no project, so nothing in the user's
NuGet or MSBuild settings can get in the way.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, dotnet_roots, version_folders
from clrscope.handlers.toolchain.locks import locked
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

OLDEST_MAJOR = 8
"""Of the SDK, and of a runtime to compile against."""

_COMPILER = Path("Roslyn/bincore/csc.dll")
_BUILD_SECONDS = 300
# No PDB, so that a debugger takes the result for framework code.
_SWITCHES = ("-nologo", "-noconfig", "-nostdlib", "-optimize", "-debug-", "-nullable", "-langversion:12")


class Compilation(NamedTuple):
    name: str
    target: Literal["exe", "library"]
    sources: Path
    """A folder of .cs files."""
    reference_folder: Path
    references: Sequence[str]
    """Assembly names in that folder."""
    libraries: Sequence[Path] = ()
    """Assemblies elsewhere."""


def major_of(version_folder: Path) -> int:
    return version_key(version_folder.name)[0][0]


def find_sdk() -> Path | None:
    """The folder of the newest SDK, if it is new enough."""
    sdks = [sdk for root in dotnet_roots() if is_file(root / EXECUTABLE) for sdk in version_folders(root / "sdk")]
    usable = (sdk for sdk in sdks if major_of(sdk) >= OLDEST_MAJOR and is_file(sdk / _COMPILER))
    return max(usable, key=major_of, default=None)


def require_sdk() -> Path:
    if sdk := find_sdk():
        return sdk
    raise ToolError(ErrorCode.DOTNET_NOT_FOUND, f"This needs the .NET SDK {OLDEST_MAJOR} or later, and none was found.")


def runtime_of(sdk: Path) -> Path:
    """The folder of the runtime that the SDK's own programs run on."""
    for runtime in version_folders(sdk.parents[1] / "shared" / "Microsoft.NETCore.App"):
        if major_of(runtime) == major_of(sdk):
            return runtime
    raise ToolError(ErrorCode.DOTNET_NOT_FOUND, f"The runtime of SDK {sdk.name} is not installed.")


def compiled(compilation: Compilation, programs: Programs, monitor: Monitor) -> Path:
    """The assembly, in the user's cache. Blocks. Safe to interrupt or to run twice at once."""
    sources = sorted(compilation.sources.glob("*.cs"))
    inputs = [*map(bytes, (compilation.reference_folder, *compilation.libraries)), *map(Path.read_bytes, sources)]
    output = cache_folder() / "hosts" / hashlib.sha256(b"".join(inputs)).hexdigest()[:16] / f"{compilation.name}.dll"
    if not is_file(output):
        try:
            with locked(output.parent, monitor):
                if not is_file(output):
                    _compile(compilation, sources, output, programs, monitor)
        except OSError as error:
            raise ToolError(ErrorCode.HOST_FAILED, f"{output.name} could not be built: {error}") from error
    return output


def _compile(compilation: Compilation, sources: list[Path], output: Path, programs: Programs, monitor: Monitor) -> None:
    sdk = require_sdk()
    dotnet = sdk.parents[1] / EXECUTABLE
    monitor.report(0, None, f"Building {output.name}")
    partial = output.parent / "partial" / output.name
    partial.parent.mkdir(parents=True, exist_ok=True)
    # Relative names, because the compiler splits a reference at commas.
    references = [f"-r:{name}.dll" for name in compilation.references]
    references += [f'-r:"{path}"' for path in compilation.libraries]
    finished = programs.run(
        [
            dotnet,
            "exec",
            sdk / _COMPILER,
            *_SWITCHES,
            *references,
            f"-t:{compilation.target}",
            f"-out:{partial}",
            *sources,
        ],
        seconds=_BUILD_SECONDS,
        monitor=monitor,
        cwd=compilation.reference_folder,
        env=dotnet_variables(dotnet),
    )
    if finished.exit_code != 0:
        printed = (finished.stdout + finished.stderr).strip()[:2_000] or "The compiler did not finish."
        raise ToolError(ErrorCode.HOST_FAILED, f"SDK {sdk.name} could not build {output.name}. {printed}")
    partial.replace(output)
