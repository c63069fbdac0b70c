"""Runs the Clinic fixture, a Release build with planted faults."""

import json
import os
import subprocess
from contextlib import contextmanager

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.toolchain.diagnostics import fetch_diagnostics
from clrscope.handlers.toolchain.dotnet import EXECUTABLE
from tests.support.builds import built_dll, source_folder
from tests.support.dotnet import dotnet_environment, dotnet_root, run_dotnet


def _command(faults, major, dll=None, root=None):
    return [(root or dotnet_root(major)) / EXECUTABLE, dll or built_dll("Clinic", "Release", major), *faults]


@contextmanager
def patient(*faults, major=10, dll=None, env=None, **options):
    """The process, once its faults are in place."""
    variables = {**os.environ, **dotnet_environment(major), **(env or {})}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(_command(faults, major, dll), env=variables, **pipes, **options) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()


def rounds_of(process):
    """How much work it has done. An answer also shows that it runs."""
    process.stdin.write("\n")
    process.stdin.flush()
    return next(int(line) for line in process.stdout if line.strip().isdigit())


def crash_dump(path, fault="crash", major=10, kind=2, root=None):
    """The dump that the runtime writes as it dies, and what it printed. Kind 1 is a mini dump, and 2 has the heap."""
    settings = {"DbgEnableMiniDump": 1, "DbgMiniDumpType": kind, "DbgMiniDumpName": path}
    variables = {**os.environ, **{f"DOTNET_{name}": str(value) for name, value in settings.items()}}
    ended = subprocess.run(_command([fault], major, root=root), env=variables, capture_output=True, text=True)
    assert path.is_file(), ended.stdout + ended.stderr
    return ended.stderr


def place(marker):
    """`File.cs:12` for the line that ends in `// @marker`."""
    (found,) = (
        f"{path.name}:{number}"
        for path in source_folder("Clinic").glob("*.cs")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if line.endswith(f"// @{marker}")
    )
    return found


def ask(session, question, **arguments):
    """The reply's data, with all of its wording under `text`."""
    envelope = session.call("diagnose_process", question=question, **arguments)
    assert envelope["kind"] != "error", envelope
    assert len(json.dumps(envelope, ensure_ascii=False, separators=(",", ":"))) < arguments.get("maxChars", 6_000)
    data = envelope["data"]
    return data | {"text": "\n".join([data["finding"], *data["lines"]])}


def microsoft_tool(name, *arguments):
    """What dotnet-dump or dotnet-trace prints."""
    return run_dotnet(fetch_diagnostics(Monitor()) / f"{name}.dll", *arguments).stdout
