"""Caller searches in a solution of 100 projects, against a build with nothing to do and against grep."""

import subprocess
import time
from statistics import median

from tests.bench.rows import Row
from tests.bench.solutions import FILES_PER_PROJECT, built_solution
from tests.support.dotnet import run_dotnet
from tests.support.raw_server import RawServer

_SMALL, _LARGE = 10, 100
_SEARCHES = {
    "find_usages": lambda name: {"symbol": f"P0.{name}.Step0"},
    "find_callers": lambda name: {"typeName": f"P0.{name}", "memberName": "Step0"},
}


def _seconds(run, *arguments, **options):
    started = time.perf_counter()
    run(*arguments, **options)
    return time.perf_counter() - started


def _session(root, count, tool):
    """The first search, the median of later ones for other methods, and the peak memory."""
    with RawServer(cwd=root) as server:
        times = []
        for index in range(FILES_PER_PROJECT):
            seconds, data = server.timed(tool, **_SEARCHES[tool](f"C{index}"))
            assert "stale" not in data, data["stale"]
            assert data.get("total") == count - 1 or data["lines"][0] == f"Uses ({count - 1}):"
            times.append(seconds)
        return times[0], median(times[1:]), server.peak_mib()


def _medians(root, count, tool, runs):
    return list(map(median, zip(*(_session(root, count, tool) for _ in range(runs)), strict=True)))


def measure(options):
    small, large = built_solution(_SMALL), built_solution(_LARGE)
    build = _seconds(run_dotnet, "build", cwd=large)
    search = ["grep", "-rnw", "--include=*.cs", "--exclude-dir=bin", "--exclude-dir=obj", "Step0", "."]
    grep = median(_seconds(subprocess.run, search, cwd=large, capture_output=True, check=True) for _ in range(20))
    yield Row(f"`dotnet build` of {_LARGE} projects with nothing to do", build, "s")
    yield Row(f"`grep -rnw` over their {_LARGE * FILES_PER_PROJECT} source files", grep * 1000, "ms")
    for tool in _SEARCHES:
        first, later, peak = _medians(large, _LARGE, tool, options.runs)
        first_of_few, later_of_few, _ = _medians(small, _SMALL, tool, options.runs)
        yield Row(f"First {tool}", first, "s")
        yield Row(f"First {tool}, as a share of that build", first / build, limit=0.25)
        yield Row(f"A later {tool}, with its staleness check", later * 1000, "ms")
        yield Row(f"A later {tool}, against grep", later / grep, "times", 2)
        yield Row(f"Peak memory with {tool}", peak, "MiB", 400)
        yield Row(f"First {tool}, {_LARGE} projects against {_SMALL}", first / first_of_few, "times", 12)
        yield Row(f"A later {tool}, {_LARGE} projects against {_SMALL}", later / later_of_few, "times", 12)
