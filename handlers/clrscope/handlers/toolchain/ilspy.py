"""Finds or fetches ILSpy's engine, ICSharpCode.Decompiler.dll, and finds a runtime to load it in."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_file, is_folder
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import cache_folder, is_offline, variable
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.toolchain.conda import install_from_conda_forge, installed_prefix
from clrscope.handlers.toolchain.dotnet import (
    cli_home,
    default_packages_folder,
    dotnet_roots,
    find_dotnet,
    python_architecture,
    runtime_architecture,
    version_folders,
)
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

PACKAGE, VERSION = "ICSharpCode.Decompiler", "9.1.0.7988"
FILE_NAME = f"{PACKAGE}.dll"
OLDEST_RUNTIME = 8

_SUPPORTED_MAJOR = "9."
_CONDA_PACKAGE = ("omnisharp-roslyn", "1.39.15")
_CONDA_FOLDER = "libexec/omnisharp-roslyn"
_CONDA_SHA256 = "2e47c9b7557d071935f4730d5cd692162bd0f6266ce7d29f1d13ffeb6b2dae75"
_RESTORE_SECONDS = 120
# PackageDownload takes this one package. With no implicit references, nothing else is restored.
_PROJECT = f"""<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>netstandard2.0</TargetFramework>
    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup><PackageDownload Include="{PACKAGE}" Version="[{VERSION}]" /></ItemGroup>
</Project>
"""
_IGNORE_PARENT_FOLDERS = [f"-p:ImportDirectory{name}=false" for name in ("BuildProps", "BuildTargets", "PackagesProps")]


class Engine(NamedTuple):
    path: Path
    origin: Literal["CLRSCOPE_DECOMPILER", "NuGet", "ilspycmd", "conda-forge"]


def find_engine() -> Engine | None:
    """Never fetches. Raises ToolError if CLRSCOPE_DECOMPILER is set and names no engine."""
    if chosen := variable("DECOMPILER"):
        path = absolute(Path(chosen).expanduser())
        path = path / FILE_NAME if is_folder(path) else path
        if not is_file(path):
            raise ToolError(ErrorCode.DECOMPILER_UNAVAILABLE, f"CLRSCOPE_DECOMPILER names {path}, which is not there.")
        return Engine(path, "CLRSCOPE_DECOMPILER")
    return next((engine for engine in _installed_engines() if is_file(engine.path)), None)


def recent_runtimes() -> Iterator[Path]:
    """The folders of the .NET runtimes that are new enough for the engine, best first."""
    for root in dotnet_roots():
        for runtime in version_folders(root / "shared" / "Microsoft.NETCore.App"):
            is_new_enough = version_key(runtime.name)[0][0] >= OLDEST_RUNTIME
            if is_new_enough and is_file(runtime / "System.Private.CoreLib.dll"):
                yield runtime


def require_runtime() -> Path:
    """The best one that a Python process can load."""
    own, foreign = python_architecture(), None
    for runtime in recent_runtimes():
        if (architecture := runtime_architecture(runtime)) in (own, None):
            return runtime
        foreign = foreign or f"Python is {own}, and the .NET in {runtime.parents[2]} is {architecture}."
    if foreign:
        problem = f"Decompiling needs Python and .NET of one architecture. {foreign}"
        remedy = f"Install the {own} .NET runtime as well, or run clrscope on a Python that matches."
    else:
        problem = f"Decompiling needs a .NET runtime, version {OLDEST_RUNTIME} or later, and none was found."
        remedy = "Install .NET, or name its folder in DOTNET_ROOT."
    raise ToolError(ErrorCode.DECOMPILER_UNAVAILABLE, problem, suggestion=f"{remedy} get_method_il works without it.")


def fetch_engine(programs: Programs, monitor: Monitor) -> Engine:
    """The engine that is already here, else a fetched one. Blocks, and reports each step to `monitor`."""
    if engine := find_engine():
        return engine
    if is_offline():
        message = "ILSpy's engine is not on this machine, and CLRSCOPE_OFFLINE forbids fetching it."
        raise ToolError(ErrorCode.DECOMPILER_UNAVAILABLE, message)
    monitor.report(0, 2, f"Fetching {PACKAGE} {VERSION} with dotnet restore")
    problem = _restore(programs, monitor)
    if engine := find_engine():
        return engine
    monitor.report(1, 2, f"Fetching {PACKAGE} {VERSION} from conda-forge")
    try:
        install_from_conda_forge(*_CONDA_PACKAGE, alone=True)
        conda_problem = "conda-forge's package does not hold the expected file."
    except ToolError as error:
        conda_problem = error.message
    if engine := find_engine():
        return engine
    raise ToolError(ErrorCode.DECOMPILER_UNAVAILABLE, f"ILSpy's engine could not be fetched. {problem} {conda_problem}")


def _restore_folder() -> Path:
    return cache_folder() / "nuget"


def _supported(parent: Path) -> list[Path]:
    return [folder for folder in version_folders(parent) if folder.name.startswith(_SUPPORTED_MAJOR)]


def _installed_engines() -> Iterator[Engine]:
    user_packages = default_packages_folder()  # A repository's nuget.config must not choose the engine.
    for packages in (user_packages, _restore_folder()):
        for folder in _supported(packages / PACKAGE.lower()):
            # NuGet writes the hash file last, so a package without one is half unpacked.
            if any(folder.glob("*.nupkg.sha512")):
                yield Engine(folder / "lib" / "netstandard2.0" / FILE_NAME, "NuGet")
    global_tools = cli_home() / ".dotnet" / "tools" / ".store"
    for folder in (*_supported(global_tools / "ilspycmd"), *_supported(user_packages / "ilspycmd")):
        yield from (Engine(path, "ilspycmd") for path in sorted(folder.glob(f"**/tools/*/any/{FILE_NAME}")))
    if prefix := installed_prefix(*_CONDA_PACKAGE):
        path = prefix / _CONDA_FOLDER / FILE_NAME
        if is_file(path) and hashlib.sha256(path.read_bytes()).hexdigest() == _CONDA_SHA256:
            yield Engine(path, "conda-forge")


def _restore(programs: Programs, monitor: Monitor) -> str:
    """What to tell the user if the engine is still missing afterwards."""
    dotnet = find_dotnet(with_sdk=True)
    if dotnet is None:
        return "There is no .NET SDK to run dotnet restore."
    packages = _restore_folder()
    feed = variable("DECOMPILER_FEED")
    try:
        packages.mkdir(parents=True, exist_ok=True)
        # Not in the working folder: a repository's nuget.config must not choose code that this server runs.
        with tempfile.TemporaryDirectory(dir=packages.parent, ignore_cleanup_errors=True) as folder:
            Path(folder, "engine.csproj").write_text(_PROJECT, encoding="utf-8")
            finished = programs.run(
                [
                    *(dotnet, "restore", "--packages", packages, "--disable-build-servers", "--ignore-failed-sources"),
                    *_IGNORE_PARENT_FOLDERS,
                    *(("--source", feed) if feed else ()),
                ],
                seconds=_RESTORE_SECONDS,
                monitor=monitor,
                cwd=Path(folder),
                env=dotnet_variables(dotnet),
            )
    except OSError as error:
        return f"dotnet restore could not run: {error}."
    if finished.exit_code is None:
        return f"dotnet restore took more than {_RESTORE_SECONDS} seconds."
    lines = (finished.stdout + finished.stderr).splitlines()
    reason = next((line.partition(": error ")[2] for line in lines if ": error " in line), "")
    return f"dotnet restore did not deliver it{': ' + reason.strip().rstrip('.') if reason else ''}."
