"""What `evaluate` takes for a compiled expression, and for a name or a path beside the release given as --earlier."""

import os
import statistics
import sys
import tempfile
from unittest import mock

from clrscope.handlers.toolchain.netcoredbg import find_netcoredbg
from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.raw_server import CLRSCOPE, RawServer
from tests.support.till import PATIENT, at

_REPEATS, _STOPS = 15, 5
_STEPS = {"A step with an array in scope": ("Values", "Steps"), "A step with a string in scope": ("Relay", "sum")}
_PATHS = {
    "A number": ("some", "5"),
    "A string": ("word", '"héllo"'),
    "A field path": ("customer.id", "7"),
    "A static field": ("Customer.GetterRuns", "0"),
    "A string in an auto-property": ("customer.Name", '"Zoë"'),
}
_UNMEASURED = "A string that the report did not measure"
"""It has no target: netcoredbg tells a string's length only by running code, which the earlier release did not."""


def _launch(server, program):
    server.timed("launch", program=program, args=["values"], breakpoints=[at("values")], timeoutMs=PATIENT)


def _seconds(server, expression, right):
    seconds, answer = server.timed("evaluate", expression=expression)
    assert answer["value"] == right, answer
    return seconds


def _compiled(program, count):
    """Each is another text, so none is answered from an earlier compilation."""
    with RawServer() as server:
        _launch(server, program)
        times = [_seconds(server, f"many.Where(x => x < {n}).Count()", str(n)) for n in range(count)]
        server.timed("terminate")
    return times


def _paths(command, program):
    """Each is asked once at a stop, so that no answer comes from an earlier one."""
    with RawServer(command) as server:
        _launch(server, program)
        times = {title: [] for title in (*_PATHS, _UNMEASURED)}
        for _ in range(_STOPS):
            for title, pair in _PATHS.items():
                times[title].append(_seconds(server, *pair))
            times[_UNMEASURED].append(_seconds(server, "problem._message", '"kept"'))
            server.timed("restart", timeoutMs=PATIENT)
        for title, (fixture, scene) in _STEPS.items():
            server.timed("terminate")
            server.timed("launch", program=built_dll(fixture), args=[scene], breakpoints=[at(scene.lower(), fixture)])
            times[title] = [server.timed("step_over", timeoutMs=PATIENT)[0] for _ in range(_REPEATS)]
        server.timed("terminate")
    return {title: statistics.median(each) for title, each in times.items()}


def measure(options):
    if find_netcoredbg() is None:
        print("The expressions suite is skipped: netcoredbg was not found.", file=sys.stderr)
        return
    program = built_dll("Till")
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, CLRSCOPE_CACHE_DIR=cache):
        yield Row("First compiled expression after installing, which builds two helpers", _compiled(program, 1)[0], "s")
    _compiled(program, 1)
    runs = [_compiled(program, 1 + _REPEATS) for _ in range(options.runs)]
    yield Row("First compiled expression of a server", statistics.median(each[0] for each in runs), "s", 3)
    yield Row("Later compiled expressions", statistics.median(t for each in runs for t in each[1:]), "s", 0.3)
    commands = [CLRSCOPE, *filter(None, [options.earlier])]
    samples = [[_paths(command, program) for command in commands] for _ in range(options.runs)]
    for title in (*_PATHS, _UNMEASURED, *_STEPS):
        now, *earlier = (statistics.median(run[title] for run in each) for each in zip(*samples, strict=True))
        yield Row(title, now * 1000, "ms")
        target = None if title == _UNMEASURED else 1
        yield from (Row(f"{title}, against the earlier release", now / each, "x", target) for each in earlier)
