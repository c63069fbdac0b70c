"""Holds a program before its first line, so that the debugger can attach and miss nothing."""

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.start.building import require_dotnet
from clrscope.handlers.debug.start.kinds import Launch
from clrscope.handlers.debug.start.scratch import Scratch
from clrscope.handlers.projects.runtime_files import runtime_switches
from clrscope.handlers.toolchain.csharp import Compilation, compiled, find_sdk, require_sdk
from clrscope.handlers.toolchain.dotnet import find_dotnet, version_folders
from clrscope.handlers.toolchain.processes import Programs

HOOK = "ClrScope.Hook"
_HOOKS = "DOTNET_STARTUP_HOOKS"
HOOK_SWITCH = "System.StartupHookProvider.IsSupported"
_HOSTFXR = {"win32": "hostfxr.dll", "darwin": "libhostfxr.dylib"}.get(sys.platform, "libhostfxr.so")
_QUIET_DEBUG_LOGGER = {"Logging__Debug__LogLevel__Default": "None"}
"""A host's default logging writes each line to the console and, if there is one, to the debugger as well."""


def built_hook(services: Services, monitor: Monitor) -> Path:
    """Blocks."""
    hook = Compilation(HOOK, "library", Path(__file__).parent / "hook", require_sdk() / "ref", ["netstandard"])
    return compiled(hook, services.get(Programs), monitor)


@dataclass(frozen=True)
class Hold:
    """A held process has a file in the folder, and goes on once that is gone."""

    folder: Path

    @property
    def announcement(self) -> re.Pattern[bytes]:
        """A line that the hook or a probe adds to the output: what it tells, and a number."""
        return re.compile(re.escape(self.folder.name.encode()) + rb": (building|started|reading|logged) ?([0-9]*)\r?\n")

    def held_process(self) -> int | None:
        return next((int(path.stem) for path in self.folder.glob("*.held")), None)

    def release(self, process_id: int) -> None:
        (self.folder / f"{process_id}.held").unlink(missing_ok=True)

    def hooked(
        self, env: Mapping[str, str], services: Services, monitor: Monitor, *, app: str | None, holds: bool = True
    ) -> dict[str, str]:
        """`env` with the startup hook, which acts in the first .NET process or in the one named `app`. Blocks."""
        hooks = (str(built_hook(services, monitor)), env.get(_HOOKS))
        own = {
            _HOOKS: os.pathsep.join(filter(None, hooks)),
            "CLRSCOPE_HOOK_FOLDER": str(self.folder),
            "CLRSCOPE_HOOK_APP": app,
            "CLRSCOPE_HOOK_HOLD": "1" if holds else None,
        }
        return {**_QUIET_DEBUG_LOGGER, **env, **{name: value for name, value in own.items() if value}}


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    cwd: Path
    env: Mapping[str, str]
    hold: Hold


def command_for(
    launch: Launch, services: Services, monitor: Monitor, *, is_held: bool = True, is_optimised: bool = False
) -> Command:
    """How to start it. Without `is_held` it runs at once, and needs no debugger. Blocks."""
    hold, env = Hold(services.get(Scratch).new_folder()), {**_environment(), **launch.env}
    runner = [str(require_dotnet())] if launch.program.suffix.lower() == ".dll" else []
    arguments = [*runner, str(launch.program), *launch.args]
    main = None if launch.is_host else launch.assembly
    has_hook = bool(find_sdk())
    is_hook_off = main is not None and runtime_switches(main).get(HOOK_SWITCH) is False
    is_hosted = is_held and main is not None and (is_optimised or is_hook_off or not has_hook)
    if main and is_hosted:
        arguments = [*_native_host(main, hold, env), *launch.args]
        env = _QUIET_DEBUG_LOGGER | env
    if has_hook:
        env = hold.hooked(env, services, monitor, app=launch.debugged_child, holds=is_held and not is_hosted)
    return Command(arguments, launch.cwd, env, hold)


def _environment() -> dict[str, str]:
    """An apphost looks for the runtime in DOTNET_ROOT, and a program may run `dotnet` itself."""
    env = dict(os.environ)
    if dotnet := find_dotnet():
        env["PATH"] = os.pathsep.join([str(dotnet.parent), env.get("PATH", "")])
        env["DOTNET_ROOT"] = str(dotnet.parent)
    return env


def _native_host(main: Path, hold: Hold, env: Mapping[str, str]) -> list[str]:
    library = main.with_name(_HOSTFXR)  # A self-contained program has its own.
    root = main.parent if is_file(library) else Path(env.get("DOTNET_ROOT") or require_dotnet().parent)
    candidates = [library, *(version / _HOSTFXR for version in version_folders(root / "host" / "fxr"))]
    if not (found := next(filter(is_file, candidates), None)):
        raise ToolError(ErrorCode.DOTNET_NOT_FOUND, f"The .NET in {root} is incomplete: it has no {_HOSTFXR}.")
    script = Path(__file__).with_name("native_host.py")
    return [sys.executable, "-I", "-S", *map(str, (script, hold.folder, found, root, main))]
