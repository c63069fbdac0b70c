"""What this machine has of the things that tools use, for `doctor` and `setup`. Nothing here fetches."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_folder, list_folder
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import cache_folder, is_offline, variable
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.projects.nuget_cache import packages_folder
from clrscope.handlers.toolchain import diagnostics, ilspy, netcoredbg
from clrscope.handlers.toolchain.conda import conda_prefix
from clrscope.handlers.toolchain.csharp import OLDEST_MAJOR, find_sdk
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, dotnet_roots, version_folders
from clrscope.handlers.toolchain.processes import Programs, dotnet_variables

RUNTIME, SDK, ILSPY, NETCOREDBG = ".NET runtime", ".NET SDK", "ILSpy", "netcoredbg"
DIAGNOSTICS = "Diagnostics"

_SPEC_NAMES = {RUNTIME: "runtime", SDK: "sdk", ILSPY: "ilspy", NETCOREDBG: "netcoredbg", DIAGNOSTICS: "diagnostics"}
_PROBE_SECONDS = 60
_INSTALL_SDK = f"Install the .NET SDK {OLDEST_MAJOR} or later from https://dot.net"


@dataclass(frozen=True)
class Finding:
    name: str
    state: Literal["ok", "missing", "broken"]
    """Broken means that it is there, or was named in a setting, and does not work."""
    detail: str
    fix: str = ""
    loss: str = ""
    """What does not work without it, besides whole tools."""


def examine(programs: Programs) -> list[Finding]:
    engines = [decompiler(), debugger(programs), dump_readers()]
    return [_runtime(), sdk(programs), _packs(), *engines, _packages(), _cache()]


def tools_waiting(findings: list[Finding]) -> dict[str, list[str]]:
    """The tools that cannot work, by the name of what they lack."""
    tools = catalogue().tools.values()
    return {
        each.name: [tool.name for tool in tools if _SPEC_NAMES[each.name] in tool.requires]
        for each in findings
        if each.state != "ok" and each.name in _SPEC_NAMES
    }


def _run_setup(otherwise: str) -> str:
    return f"Run `clrscope setup`{' without CLRSCOPE_OFFLINE' if is_offline() else ''}. Or: {otherwise}"


def _dotnet_fix() -> str:
    if chosen := variable("DOTNET_ROOT"):
        return f"CLRSCOPE_DOTNET_ROOT limits the search to {chosen}. Correct or unset it."
    return _run_setup(f"{_INSTALL_SDK}, or name its folder in CLRSCOPE_DOTNET_ROOT.")


def _versions(relative: str) -> str:
    found = {root: version_folders(root / relative) for root in dotnet_roots()}
    return "; ".join(f"{', '.join(v.name for v in versions)} in {root}" for root, versions in found.items() if versions)


def _runtime() -> Finding:
    found = _versions("shared/Microsoft.NETCore.App")
    if any(ilspy.recent_runtimes()):
        return Finding(RUNTIME, "ok", found)
    detail = f"none of version {OLDEST_MAJOR} or later" + (f", only {found}" if found else "")
    return Finding(RUNTIME, "broken" if variable("DOTNET_ROOT") else "missing", detail, _dotnet_fix())


def _try_running(programs: Programs, command: list[str | Path], env: dict[str, str] | None = None) -> tuple[bool, str]:
    """Whether it failed, and the first line that it printed. Not run here, where a global.json could interfere."""
    try:
        folder = Path(command[0]).parent
        finished = programs.run(command, seconds=_PROBE_SECONDS, monitor=Monitor(), cwd=folder, env=env)
    except OSError as error:
        return True, str(error)
    printed = (finished.stderr if finished.exit_code else "").strip() or finished.stdout.strip()
    return finished.exit_code != 0, printed.partition("\n")[0].strip() or f"exit code {finished.exit_code}"


def sdk(programs: Programs) -> Finding:
    loss = "building projects to launch, and exact evaluation of project files"
    folder = find_sdk()
    if folder is None:
        return Finding(SDK, "missing", f"none of version {OLDEST_MAJOR} or later", _dotnet_fix(), loss)
    dotnet = folder.parents[1] / EXECUTABLE
    has_failed, line = _try_running(programs, [dotnet, "--version"], dotnet_variables(dotnet))
    if has_failed:
        return Finding(SDK, "broken", f"{dotnet} does not run: {line}", f"{_INSTALL_SDK}.", loss)
    return Finding(SDK, "ok", _versions("sdk"))


def _packs() -> Finding:
    restored = ", ".join(each.name for each in version_folders(packages_folder() / "microsoft.netcore.app.ref"))
    places = [_versions("packs/Microsoft.NETCore.App.Ref"), restored and f"{restored} in the NuGet cache"]
    if any(places):
        return Finding("Reference packs", "ok", "; ".join(filter(None, places)))
    loss = "XML docs of framework types and, with no runtime either, members inherited from them"
    return Finding("Reference packs", "missing", "none", f"They come with the SDK. {_dotnet_fix()}", loss)


def decompiler() -> Finding:
    loss = "source text where the PDB leads to no original"
    try:
        engine = ilspy.find_engine()
    except ToolError as error:
        return Finding(ILSPY, "broken", error.message, "Correct or unset CLRSCOPE_DECOMPILER.", loss)
    try:
        if any(ilspy.recent_runtimes()):  # Having none is the runtime's own finding.
            ilspy.require_runtime()
    except ToolError as error:
        return Finding(ILSPY, "broken", error.message, error.suggestion or "", loss)
    if engine:
        return Finding(ILSPY, "ok", f"{engine.path} (from {engine.origin})")
    fix = _run_setup(f"Name a copy of {ilspy.FILE_NAME} {ilspy.VERSION} in CLRSCOPE_DECOMPILER.")
    return Finding(ILSPY, "missing", "not found" if is_offline() else "not found; first use fetches it", fix, loss)


def debugger(programs: Programs) -> Finding:
    loss = "invoke with debug"
    if path := netcoredbg.find_netcoredbg():
        has_failed, line = _try_running(programs, [path, "--version"])
        if has_failed:
            return Finding(NETCOREDBG, "broken", f"{path} does not run: {line}", netcoredbg.INSTALL_BY_HAND, loss)
        return Finding(NETCOREDBG, "ok", f"{path} ({line.partition(' (')[0]})")
    if obstacle := netcoredbg.download_obstacle():
        state: Literal["broken", "missing"] = "broken" if variable("NETCOREDBG") else "missing"
        return Finding(NETCOREDBG, state, obstacle.message, obstacle.suggestion or "", loss)
    fix = _run_setup(netcoredbg.INSTALL_BY_HAND)
    return Finding(NETCOREDBG, "missing", "not found; first use fetches it", fix, loss)


def dump_readers() -> Finding:
    if folder := diagnostics.find_diagnostics():
        return Finding(DIAGNOSTICS, "ok", f"ClrMD and TraceEvent in {folder}")
    prefix = conda_prefix(diagnostics.PACKAGE, diagnostics.VERSION)
    fix = _run_setup(f"Copy the folder {prefix.name} from another machine's cache to {prefix.parent}.")
    return Finding(DIAGNOSTICS, "missing", "not found" if is_offline() else "not found; first use fetches it", fix)


def _packages() -> Finding:
    folder = packages_folder()
    if count := sum(is_folder(each) for each in list_folder(folder)):
        return Finding("NuGet cache", "ok", f"{count} package{'s' * (count != 1)} in {folder}")
    fix = "Run `dotnet restore` in a project, or name the folder in NUGET_PACKAGES."
    return Finding("NuGet cache", "missing", f"no packages in {folder}", fix, "reading packages by name and version")


def _cache() -> Finding:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        fix = "Name a writable folder in CLRSCOPE_CACHE_DIR."
        return Finding("Cache folder", "broken", f"{folder}: {error.strerror}", fix, "fetching and building anything")
    return Finding("Cache folder", "ok", str(folder))
