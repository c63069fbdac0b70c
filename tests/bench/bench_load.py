"""Calls that are sent together."""

import json
import tempfile
import time
from pathlib import Path

import psutil

from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.dotnet import sdk_folder
from tests.support.raw_server import RawServer

_TYPES = [
    *("ArgumentException", "Array", "Char", "Convert", "DateTime", "Decimal", "Enum", "Func<,>"),
    *("Guid", "IDisposable", "InvalidOperationException", "Math", "StringComparer", "TimeSpan", "Type", "Version"),
]
_PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
</Project>"""


def _start(server, tool, **arguments):
    return server.start("tools/call", {"name": tool, "arguments": arguments})


def _answered(server):
    reply = server.receive()
    assert not reply["result"]["isError"], json.dumps(reply)[:500]
    return reply["id"]


def _searches(*, at_once):
    """CPU seconds and peak memory."""
    compiler = sdk_folder() / "Roslyn/bincore/Microsoft.CodeAnalysis.CSharp.dll"
    with RawServer() as server:
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        for name in _TYPES:
            _start(server, "find_references_to", assemblyPath=compiler, typeName=name, analysisDepth="il")
            if not at_once:
                _answered(server)
        for _ in _TYPES if at_once else ():
            _answered(server)
        return sum(process.cpu_times()[:2]) - before, server.peak_mib()


def _beside_msbuild():
    """The wait for a cheap call, and how many children ran."""
    with tempfile.TemporaryDirectory() as folder, RawServer() as server:
        dll = built_dll("Shop")
        for number in range(20):
            project = Path(folder, f"P{number}", f"P{number}.csproj")
            project.parent.mkdir()
            project.write_text(_PROJECT)
            _start(server, "analyze_project", projectFilePath=project)
        _answered(server)
        started, wanted = time.perf_counter(), _start(server, "get_type_info", assemblyPath=dll, typeName="Order")
        while _answered(server) != wanted:
            pass
        seconds = time.perf_counter() - started
        children = psutil.Process(server.process.pid).children()
        return seconds, sum(each.name().startswith("dotnet") for each in children)


def measure(options):
    in_turn, at_once = (min(_searches(at_once=each) for _ in range(options.runs)) for each in (False, True))
    for index, (name, unit) in enumerate((("CPU", "s"), ("peak memory", "MiB"))):
        yield Row(f"Sixteen cold IL searches in turn, {name}", in_turn[index], unit)
        yield Row(f"The same at once, {name}, ratio", at_once[index] / in_turn[index], "x", 1.3)
    seconds, children = _beside_msbuild()
    yield Row("get_type_info during twenty analyze_project calls", seconds, "s", 1)
    yield Row("MSBuild processes meanwhile", children, "", 4)
