"""What a compiled breakpoint costs: in a hot loop, and in building, against `dotnet build` with its compiler server."""

import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg
from tests.bench.rows import Row
from tests.support.builds import copy_fixture
from tests.support.dotnet import run_dotnet, sdk_folder
from tests.support.raw_server import RawServer
from tests.support.till import PATIENT, at

_LIMIT = 1.5
_MAX_RUNS = 3
_RESTARTS = 5


def _build_seconds(project, pipe):
    started = time.perf_counter()
    run_dotnet("build", f"-p:SharedCompilationId={pipe}", cwd=project)
    return time.perf_counter() - started


def _plain_builds(project):
    """With a compiler server of their own, which the first of them starts."""
    pipe = f"clrscope-bench-{uuid.uuid4().hex[:8]}"
    try:
        clean = _build_seconds(project, pipe)
        with (project / "Loops.cs").open("a") as source:
            source.write("class Added { }\n")
        return {"clean": clean, "edited": _build_seconds(project, pipe)}
    finally:
        run_dotnet(sdk_folder() / "Roslyn/bincore/VBCSCompiler.dll", "-shutdown", f"-pipename:{pipe}")


def _to_exit(server, tool, **arguments):
    seconds, report = server.timed(tool, timeoutMs=PATIENT, **arguments)
    while report["state"] != "exited":
        more, report = server.timed("status", timeoutMs=PATIENT)
        seconds += more
    assert report["output"].endswith("total 499999500000"), report
    return seconds


def _restart_seconds(server):
    return statistics.median(_to_exit(server, "restart") for _ in range(_RESTARTS))


def _launches(project):
    with RawServer() as server:
        never = at("pass", "Probed", condition="pass < 0", compiled=True)
        times = {"first": _to_exit(server, "launch", program=project, args=["loop"], breakpoints=[never])}
        server.timed("set_breakpoint", **never | {"condition": "total < 0"})
        times["changed"] = _to_exit(server, "restart")
        times["probed"] = _restart_seconds(server)
        assert server.timed("list_breakpoints")[1]["breakpoints"][0]["passes"] == 1_000_000
        _to_exit(server, "launch", program=project / "bin/Debug/net10.0/Probed.dll", args=["loop"])
        return times | {"bare": _restart_seconds(server)}


def measure(options):
    if find_netcoredbg() is None:
        print("The compiled suite is skipped: netcoredbg was not found.", file=sys.stderr)
        return
    runs = []
    for _ in range(min(options.runs, _MAX_RUNS)):
        with tempfile.TemporaryDirectory() as folder:
            project = copy_fixture("Probed", Path(folder))
            runs.append(_plain_builds(project) | _launches(project))
    of = {name: statistics.median(each[name] for each in runs) for name in runs[0]}
    for base, base_title, own, title in (
        ("bare", "A million passes, no breakpoint", "probed", "A million passes, a false compiled condition"),
        ("clean", "A clean dotnet build", "first", "The first compiled launch, to its exit"),
        ("edited", "dotnet build after a one-line edit", "changed", "A restart with a changed condition, to its exit"),
    ):
        yield Row(base_title, of[base], "s")
        yield Row(title, of[own], "s")
        yield Row(f"{title}, ratio", of[own] / of[base], "x", _LIMIT)
