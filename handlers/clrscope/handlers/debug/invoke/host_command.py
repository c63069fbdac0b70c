"""The command that runs the host as the target's own program would run: same runtime, same dependencies."""

import json
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Watch, is_file, is_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.debug.invoke.plan import Plan
from clrscope.handlers.debug.start.holding import HOOK_SWITCH
from clrscope.handlers.projects.assets import Assets, find_assets_file
from clrscope.handlers.projects.build_inputs import read_build_inputs
from clrscope.handlers.projects.nuget_cache import packages_folder
from clrscope.handlers.projects.runtime_files import deps_path, runtime_config_path, runtime_switches
from clrscope.handlers.toolchain.csharp import OLDEST_MAJOR, Compilation, compiled, major_of
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, version_folders
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.frameworks import (
    BASE_FRAMEWORK,
    CORE_APP,
    TargetFramework,
    framework_names,
    installations,
)

_SOURCES = Path(__file__).parent / "host"
_REFERENCES = (
    "System.Collections",
    "System.Collections.Concurrent",
    "System.Console",
    "System.Linq",
    "System.Memory",
    "System.Private.CoreLib",
    "System.Private.Xml",
    "System.Private.Xml.Linq",
    "System.Reflection.DispatchProxy",
    "System.Runtime",
    "System.Text.Encodings.Web",
    "System.Text.Json",
)


def host_command(plan: Plan, folder: Path, programs: Programs, monitor: Monitor) -> list[str]:
    """Writes the host's inputs into `folder`. Blocks while the host is built, the first time."""
    assembly = plan.assembly
    runtime = _runtime_for(assembly)
    host = compiled(Compilation("ClrScope.InvokeHost", "exe", _SOURCES, runtime, _REFERENCES), programs, monitor)
    switches = runtime_switches(assembly.path) | {HOOK_SWITCH: True}
    options = {"frameworks": _frameworks(assembly, runtime), "configProperties": switches}
    config = _write(folder / "host.runtimeconfig.json", {"runtimeOptions": options})
    dotnet = [str(runtime.parents[2] / EXECUTABLE), "exec", "--runtimeconfig", config]
    return [*dotnet, *_dependency_options(assembly.path), str(host), _write(folder / "request.json", plan.request)]


def _dependency_options(assembly: Path) -> list[str]:
    # A self-contained app's deps.json lists a second runtime.
    if not is_file(deps_path(assembly)) or is_file(assembly.with_name("System.Private.CoreLib.dll")):
        return []
    options = ["--depsfile", str(deps_path(assembly))]
    if not is_file(runtime_config_path(assembly)):
        # A class library's packages are not copied beside it.
        folders = [packages_folder()]
        with falling_back(ToolError):
            if assets := find_assets_file(assembly, Watch()):
                folders = Assets(assets).package_folders
        for folder in filter(is_folder, folders):
            options += ["--additionalprobingpath", str(folder)]
    return options


def _write(path: Path, content: Any) -> str:
    path.write_text(json.dumps(content), encoding="ascii")
    return str(path)


def _runtime_for(assembly: Assembly) -> Path:
    """The latest patch of the target's own version, else of the next that is installed."""
    target = assembly.scope.target
    oldest = max(OLDEST_MAJOR, target.version[0] if target and target.family == CORE_APP else 0)
    roots = [root for root in installations(assembly.path) if is_file(root / EXECUTABLE)]
    runtimes = [each for root in roots for each in version_folders(root / "shared" / BASE_FRAMEWORK)]
    usable = [each for each in runtimes if major_of(each) >= oldest]
    if not usable:
        found = ", ".join(each.name for each in runtimes) or "none"
        message = f"Calling into {assembly.path.name} needs the .NET runtime {oldest} or later. Installed: {found}."
        raise ToolError(ErrorCode.DOTNET_NOT_FOUND, message)
    return min(usable, key=major_of)


def _frameworks(assembly: Assembly, runtime: Path) -> list[dict[str, str]]:
    major, target = major_of(runtime), assembly.scope.target
    declared = read_build_inputs(assembly.path, target.moniker if target else None, Watch()).frameworks
    frameworks = []
    # One that is not installed is left out: the method may not need it, and if it does the error names the assembly.
    for name in framework_names(assembly.module, TargetFramework(CORE_APP, (major, 0)), declared):
        if versions := [each for each in version_folders(runtime.parents[1] / name) if major_of(each) == major]:
            frameworks.append({"name": name, "version": versions[0].name})
    return frameworks
