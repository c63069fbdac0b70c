"""Finds a running .NET process. Everything here blocks."""

import contextlib
import os
import sys
from pathlib import Path
from typing import NamedTuple

import psutil

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_file
from clrscope.handlers.resolve.programs import assembly_beside

_MAX_LISTED = 30
_RUNTIMES = ("libcoreclr.so", "coreclr.dll")


class DotnetProcess(NamedTuple):
    process_id: int
    name: str
    """The main assembly's name, so never just `dotnet`."""
    assembly: Path | None


def find_process(process_id: int | None, name: str | None) -> DotnetProcess:
    if (process_id is None) == (name is None):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Give either processId or processName.")
    if process_id is not None:
        if found := describe_process(process_id) or _hosting_runtime(process_id):
            return found
        is_alive = psutil.pid_exists(process_id)
        problem = "is not a .NET process of this user" if is_alive else "does not exist"
        raise _miss(f"Process {process_id} {problem}.", _dotnet_processes())
    running = _dotnet_processes()
    wanted = (name or "").strip().lower().removesuffix(".dll").removesuffix(".exe")
    named = [each for each in running if each.name.lower() == wanted]
    if len(named) == 1:
        return named[0]
    if named:
        raise _miss(f"{len(named)} .NET processes are named '{name}'. Choose one by processId.", named)
    raise _miss(f"No .NET process is named '{name}'.", running)


def describe_process(process_id: int) -> DotnetProcess | None:
    """None unless it is an apphost, or `dotnet` running a .dll."""
    with contextlib.suppress(psutil.Error, OSError, ValueError):
        process = psutil.Process(process_id)
        executable = Path(process.exe())
        if executable.stem.lower() != "dotnet":
            assembly = assembly_beside(executable)
            return DotnetProcess(process_id, assembly.stem, assembly) if is_file(assembly) else None
        for argument in process.cmdline()[1:]:
            if argument.lower().endswith(".dll"):
                assembly = absolute(Path(process.cwd(), argument))
                return DotnetProcess(process_id, assembly.stem, assembly if is_file(assembly) else None)
    return None


def _hosting_runtime(process_id: int) -> DotnetProcess | None:
    """A custom host. Reading a process's libraries is too slow to do for all of them."""
    if sys.platform != "darwin":  # Which has no memory_maps.
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(process_id)
            if any(Path(each.path).name.lower() in _RUNTIMES for each in process.memory_maps()):
                return DotnetProcess(process_id, process.name(), None)
    return None


def _dotnet_processes() -> list[DotnetProcess]:
    return [found for pid in psutil.pids() if pid != os.getpid() and (found := describe_process(pid))]


def _miss(message: str, processes: list[DotnetProcess]) -> ToolError:
    listed = [
        {"processId": each.process_id, "name": each.name, "assembly": each.assembly and str(each.assembly)}
        for each in processes[:_MAX_LISTED]
    ]
    return ToolError(ErrorCode.PROCESS_NOT_FOUND, message, recommended_params={"processes": listed})
