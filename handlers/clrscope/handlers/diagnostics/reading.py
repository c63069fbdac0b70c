"""Runs the reader of dumps and traces in a process of its own, and turns its failures into errors. Blocks."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Literal

import psutil
from pydantic import TypeAdapter

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.diagnostics.facts import Facts, Reading
from clrscope.handlers.diagnostics.foreign import Liveness, temporary_folder_of
from clrscope.handlers.diagnostics.processes import DotnetProcess
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.toolchain.children import remove_after_server
from clrscope.handlers.toolchain.csharp import Compilation, compiled, major_of, require_sdk, runtime_of
from clrscope.handlers.toolchain.diagnostics import diagnostics_libraries, fetch_diagnostics
from clrscope.handlers.toolchain.dotnet import EXECUTABLE, dotnet_roots, version_folders
from clrscope.handlers.toolchain.processes import Finished, Programs, dotnet_variables

Subject = DotnetProcess | Path
Part = Literal["threads", "crash", "heap", "samples", "throws"]

_SOURCES = Path(__file__).parent / "reader"
_READING_SECONDS = 300
_FAILED = 3
_SPARE_BYTES = 256 * 2**20
"""Room for a trace, or for the parts of a dump that are not resident."""
_FAILURES = {
    "closed": (
        ErrorCode.PROCESS_UNAVAILABLE,
        "{subject} has no diagnostics port.",
        "Start it without DOTNET_EnableDiagnostics=0, on .NET 8 or later, and outside a container.",
    ),
    "silent": (
        ErrorCode.PROCESS_UNAVAILABLE,
        "{subject} may be stopped in a debugger. {detail}",
        "Let it run, then call again.",
    ),
    "stopped": (ErrorCode.PROCESS_UNAVAILABLE, "{subject} is stopped in a debugger.", "Let it run, then call again."),
    "refused": (ErrorCode.PROCESS_UNAVAILABLE, "{subject} could not be read. {detail}", None),
    "damaged": (ErrorCode.INVALID_DUMP, "{subject} is damaged, or is not a dump of a .NET process. {detail}", None),
    "heapless": (ErrorCode.INVALID_DUMP, "{subject} lacks the heap: it is a mini dump, or was cut short.", None),
    "collecting": (
        ErrorCode.INVALID_DUMP,
        "{subject} was caught in a garbage collection, when its heap cannot be read.",
        "Try again, with a new dump if you passed one.",
    ),
    "runtime": (
        ErrorCode.DOTNET_NOT_FOUND,
        "{subject} ran on {detail}, and that runtime is not installed here with its debugging library.",
        "Install that very version, or ask on the machine that the dump came from.",
    ),
}


def title_of(subject: Subject) -> str:
    return subject.name if isinstance(subject, Path) else f"{subject.name} (process {subject.process_id})"


def read(
    subject: Subject, part: Part, shape: type[Reading[Facts]], context: Context, seconds: float = 0
) -> Reading[Facts]:
    """Whatever is written on the way lies in a private folder, which is deleted."""
    liveness = None if isinstance(subject, Path) else Liveness(subject.process_id)
    dumps = cache_folder() / "dumps"
    dumps.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=dumps, ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        remove_after_server(folder)
        if not isinstance(subject, Path):
            _check_room(subject, folder, takes_dump=part in ("threads", "heap"))
        finished = _run_reader(subject, part, seconds, folder, context)
    if finished.exit_code == 0:
        return TypeAdapter(shape).validate_json(finished.stdout)
    if liveness and not liveness.is_alive():
        advice = "If it crashes, run it with DOTNET_DbgEnableMiniDump=1 and pass the dump with question=crash."
        raise ToolError(ErrorCode.PROCESS_UNAVAILABLE, f"{title_of(subject)} exited meanwhile.", suggestion=advice)
    raise _failure(subject, finished)


def _check_room(process: DotnetProcess, folder: Path, *, takes_dump: bool) -> None:
    needed, free = _SPARE_BYTES, shutil.disk_usage(folder).free
    with falling_back(psutil.Error):
        memory = psutil.Process(process.process_id).memory_info()
        # A dump also holds pages that are committed and not resident, which Linux counts in `data`.
        needed += max(memory.rss, getattr(memory, "data", 0), getattr(memory, "private", 0)) if takes_dump else 0
    if free < needed:
        message = f"Reading {title_of(process)} may take {needed >> 20} MiB of disk, and {free >> 20} MiB are free."
        advice = f"Free some space for {folder.parent}, or name a folder on another disk in CLRSCOPE_CACHE_DIR."
        raise ToolError(ErrorCode.LIMIT_EXCEEDED, message, suggestion=advice)


def _run_reader(subject: Subject, part: Part, seconds: float, folder: Path, context: Context) -> Finished:
    programs, sdk = context.services.get(Programs), require_sdk()
    runtime, dotnet = runtime_of(sdk), sdk.parents[1] / EXECUTABLE
    libraries = diagnostics_libraries(fetch_diagnostics(context.monitor), sdk, major_of(runtime))
    names = ["netstandard", *(each.stem for each in sorted(runtime.glob("System.*.dll")) if "Native" not in each.name)]
    compilation = Compilation("ClrScope.Diagnostics", "exe", _SOURCES, runtime, names, libraries)
    reader = compiled(compilation, programs, context.monitor)
    installed = (each for root in dotnet_roots() for each in version_folders(root / "shared/Microsoft.NETCore.App"))
    request = {"read": part, "seconds": seconds, "folder": folder, "libraries": libraries, "runtimes": list(installed)}
    variables = dotnet_variables(dotnet) | {"DOTNET_gcServer": "0", "DOTNET_TieredPGO": "0"}
    variables |= {"DOTNET_EnableDiagnostics": "0", "DOTNET_DbgEnableMiniDump": "0"}
    if isinstance(subject, Path):
        request["dump"] = subject
    else:
        request["process_id"] = subject.process_id
        # The port lies in the target's temporary folder, and the client looks in its own.
        if (temporary := temporary_folder_of(subject.process_id)) is not None:
            variables["TMPDIR"] = temporary
    settings = sdk / "Roslyn/bincore/csc.runtimeconfig.json"
    command: list[str | Path] = [dotnet, "exec", "--runtimeconfig", settings, reader, json.dumps(request, default=str)]
    context.monitor.report(0, None, f"Reading {title_of(subject)}")
    return programs.run(command, seconds=seconds + _READING_SECONDS, monitor=context.monitor, env=variables)


def _failure(subject: Subject, finished: Finished) -> ToolError:
    if finished.exit_code is None:
        return ToolError(ErrorCode.LIMIT_EXCEEDED, f"{title_of(subject)} was not read within {_READING_SECONDS} s.")
    if finished.exit_code == _FAILED:
        failure = json.loads(finished.stdout)
        kind, detail = failure["kind"], failure["message"]
    else:  # The runtime's native library can crash on a damaged dump.
        kind = "damaged" if isinstance(subject, Path) else "refused"
        detail = finished.stderr.strip().partition("\n")[0] or f"The reader ended with code {finished.exit_code}."
    code, message, advice = _FAILURES[kind]
    return ToolError(code, message.format(subject=title_of(subject), detail=detail[:400]).strip(), suggestion=advice)
