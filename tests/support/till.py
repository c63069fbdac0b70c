"""The fixture that the debugging tests stop in, and its lines by the names in their comments."""

import subprocess
import sys
from contextlib import contextmanager

import psutil

from tests.support.builds import built_dll, source_folder
from tests.support.dotnet import EXECUTABLE, dotnet_root

PATIENT = 60_000
"""A timeoutMs that a loaded machine will not reach."""
BUILD = 300_000
"""The same, for a call that builds."""


def at(marker, fixture="Till", **options):
    """The breakpoint argument for the line that ends in `// @marker`."""
    for path in source_folder(fixture).glob("*.[cfv][sb]"):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.endswith((f"// @{marker}", f"' @{marker}")):
                return {"file": path.name, "line": number, **options}
    raise LookupError(marker)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def apphost_of(dll):
    return dll.with_suffix(".exe" if sys.platform == "win32" else "")


def on_runtime(major):
    """Arguments of `launch` for Till on that version of .NET."""
    return {"program": apphost_of(built_dll("Till", major=major)), "env": {"DOTNET_ROOT": dotnet_root(major)}}


def values(report):
    return {each["name"]: each["value"] for each in report.get("locals") or report["variables"]}


def assert_stopped_at(report, marker, fixture="Till"):
    wanted = at(marker, fixture)
    assert report["state"] == "stopped", report
    assert report["location"]["file"].endswith(wanted["file"]), report
    assert report["location"]["line"] == wanted["line"], report


def assert_gone(processes):
    for process in processes:
        for _ in range(600):
            try:
                if process.status() == psutil.STATUS_ZOMBIE:  # Ended, and waiting for a parent to notice.
                    break
                process.wait(0.1)
                break
            except psutil.TimeoutExpired:
                continue
            except psutil.NoSuchProcess:
                break
        else:
            raise AssertionError(f"{process} is still running")


@contextmanager
def ticking(dll, environment):
    """The program outside any debugger, printing a number every 50 ms."""
    command = [dotnet_root() / EXECUTABLE, dll, "tick"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**environment, "TILL_PRINT": "1"}) as process:
        try:
            assert process.stdout.readline().strip() == b"0"
            yield process
        finally:
            process.kill()
