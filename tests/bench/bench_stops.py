"""What large values and many steps cost under the debugger."""

import json
import statistics
import sys

from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg
from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.raw_server import RawServer
from tests.support.till import PATIENT, at, values

_STEPS = 20


def _launch(server, fixture, scene, *markers):
    breakpoints = [at(each, fixture) for each in markers]
    return server.timed(
        "launch", program=built_dll(fixture), args=scene.split(), breakpoints=breakpoints, timeoutMs=PATIENT
    )


def _median_step(server):
    steps = [server.timed("step_over", timeoutMs=PATIENT) for _ in range(_STEPS)]
    return statistics.median(seconds for seconds, _ in steps), values(steps[-1][1])["bytes"]


def _array_steps(server):
    """One method, first with 10 bytes in scope and then with 50 million."""
    _launch(server, "Values", "Steps", "steps")
    small, shown = _median_step(server)
    assert shown.startswith("Count = 10 ")
    server.timed("continue", timeoutMs=PATIENT)
    large, shown = _median_step(server)
    assert shown.startswith("Count = 50000000 ")
    server.timed("terminate")
    return {"small step": small, "large step": large}


def _pages(server):
    _, report = _launch(server, "Values", "Large", "large")
    references = {each["name"]: each["variablesReference"] for each in report["locals"]}
    found = {}
    for name, length in (("list", 10_000_000), ("holed", 19_999)):
        for part, start in (("first", 0), ("last", length - 50)):
            seconds, page = server.timed("variables", variablesReference=references[name], start=start, count=50)
            assert (len(page["variables"]), page["total"]) == (50, length)
            found[f"{name} {part}"] = seconds
    found["crowded step"], _ = server.timed("step_over", timeoutMs=PATIENT)
    server.timed("terminate")
    return found


def _trail(server):
    _launch(server, "Relay", "sum", "sum")
    result = server.request("tools/call", {"name": "step_over", "arguments": {"count": _STEPS}})
    text = result["content"][0]["text"]
    assert len(json.loads(text)["data"]["trail"]) == _STEPS
    server.timed("terminate")
    return {"trail": len(text)}


def measure(options):
    if find_netcoredbg() is None:
        print("The stops suite is skipped: netcoredbg was not found.", file=sys.stderr)
        return
    runs = []
    for _ in range(options.runs):
        with RawServer() as server:
            runs.append(_array_steps(server) | _pages(server) | _trail(server))
    of = {name: statistics.median(each[name] for each in runs) for name in runs[0]}
    yield Row("Step with 10 bytes in scope", of["small step"] * 1000, "ms")
    yield Row("Step with a 50 MB array in scope", of["large step"] * 1000, "ms")
    yield Row("Step with a 50 MB array, ratio", of["large step"] / of["small step"], "x", 2)
    yield Row("Step with 12 large collections in scope", of["crowded step"] * 1000, "ms")
    for name, title in (("list", "List of 10 million"), ("holed", "Dictionary of 20,000 after a Remove")):
        yield Row(f"{title}, last page of 50", of[f"{name} last"] * 1000, "ms")
        yield Row(f"{title}, last page against first", of[f"{name} last"] / of[f"{name} first"], "x", 2)
    yield Row(f"{_STEPS} steps in one call", of["trail"], "characters", 6000)
